// A contestant's monkey solution.
#include <bits/stdc++.h>
using namespace std;

const int DR[] = {0, 1, 0, -1, 1, 2, 2, 1, -1, -2, -1, -2};
const int DC[] = {1, 0, -1, 0, 2, 1, -1, -2, 2, 1, -2, -1};

int main() {
    int k, w, h;
    cin >> k >> w >> h;
    vector<int> wall(w * h);
    for (int& cell : wall) cin >> cell;
    vector<char> seen(w * h * (k + 1));
    queue<array<int, 4>> todo;
    todo.push({0, 0, 0, 0});
    for (; !todo.empty(); todo.pop()) {
        auto [r, c, jumps, steps] = todo.front();
        if (r == h - 1 && c == w - 1) return cout << steps << '\n', 0;
        for (int m = 0; m < 12; m++) {
            int nr = r + DR[m], nc = c + DC[m], nj = jumps + (m >= 4);
            if (nj > k || nr < 0 || nc < 0 || nr >= h || nc >= w || wall[nr * w + nc]) continue;
            if (!exchange(seen[(nj * h + nr) * w + nc], 1)) todo.push({nr, nc, nj, steps + 1});
        }
    }
    cout << -1 << '\n';
}
