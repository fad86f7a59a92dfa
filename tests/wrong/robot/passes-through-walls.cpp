// Checks only the cell where a go ends.
#include <array>
#include <iostream>
#include <queue>
#include <vector>
using namespace std;

int solve(istream& in) {
    int h, w, sr, sc, sd, gr, gc, gd;
    in >> h >> w;
    vector<int> wall(h * w);
    for (int& cell : wall) in >> cell;
    in >> sr >> sc >> sd >> gr >> gc >> gd;
    sr--, sc--, sd--, gr--, gc--, gd--;
    const int dr[] = {0, 0, 1, -1}, dc[] = {1, -1, 0, 0};
    vector<char> seen(h * w * 4);
    queue<array<int, 4>> todo;
    auto visit = [&](int r, int c, int d, int dist) {
        int state = (r * w + c) * 4 + d;
        if (seen[state]) return false;
        seen[state] = 1;
        todo.push({r, c, d, dist});
        return true;
    };
    visit(sr, sc, sd, 0);
    while (!todo.empty()) {
        auto [r, c, d, dist] = todo.front();
        todo.pop();
        if (r == gr && c == gc && d == gd) return dist;
        for (int go = 1; go <= 3; go++) {
            int nr = r + go * dr[d], nc = c + go * dc[d];
            if (nr < 0 || nc < 0 || nr >= h || nc >= w) break;
            if (wall[nr * w + nc]) continue;
            visit(nr, nc, d, dist + 1);
        }
        for (int nd = 0; nd < 4; nd++)
            if (nd / 2 != d / 2) visit(r, c, nd, dist + 1);
    }
    return -1;
}

int main() {
    ios::sync_with_stdio(false);
    cout << solve(cin) << '\n';
}
