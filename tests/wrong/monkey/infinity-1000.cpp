// Takes 1000 moves for unreachable.
#include <array>
#include <iostream>
#include <queue>
#include <vector>
using namespace std;

int solve(istream& in) {
    int k, w, h;
    in >> k >> w >> h;
    vector<int> wall(w * h);
    for (int& cell : wall) in >> cell;
    const int dr[] = {0, 1, 0, -1, 1, 2, 2, 1, -1, -2, -1, -2};
    const int dc[] = {1, 0, -1, 0, 2, 1, -1, -2, 2, 1, -2, -1};
    vector<char> seen(w * h * (k + 2));
    queue<array<int, 4>> todo;
    todo.push({0, 0, 0, 0});
    seen[0] = 1;
    while (!todo.empty()) {
        auto [r, c, used, dist] = todo.front();
        todo.pop();
        if (r == h - 1 && c == w - 1) return dist < 1000 ? dist : -1;
        for (int m = 0; m < 12; m++) {
            int nr = r + dr[m], nc = c + dc[m], nu = used + (m >= 4);
            if (nu > k || nr < 0 || nc < 0 || nr >= h || nc >= w || wall[nr * w + nc]) continue;
            int state = (nu * h + nr) * w + nc;
            if (seen[state]) continue;
            seen[state] = 1;
            todo.push({nr, nc, nu, dist + 1});
        }
    }
    return -1;
}

int main() {
    ios::sync_with_stdio(false);
    cout << solve(cin) << '\n';
}
