// Searches depth first, so a cell keeps the first distance found.
#include <deque>
#include <iostream>
#include <string>
#include <vector>
using namespace std;

int solve(istream& in) {
    int h, w, sr, sc, moves;
    in >> h >> w;
    vector<string> maze(h);
    for (string& row : maze) in >> row;
    in >> sr >> sc >> moves;
    vector<int> dr(moves), dc(moves);
    for (int& d : dr) in >> d;
    for (int& d : dc) in >> d;
    vector<int> dist(h * w, -1);
    deque<int> todo{sr * w + sc};
    dist[sr * w + sc] = 0;
    while (!todo.empty()) {
        int at = todo.front();
        todo.pop_front();
        for (int m = 0; m < moves; m++) {
            int nr = at / w + dr[m], nc = at % w + dc[m];
            if (nr < 0 || nc < 0 || nr >= h || nc >= w) continue;
            if (maze[nr][nc] == 'X' || dist[nr * w + nc] >= 0) continue;
            dist[nr * w + nc] = dist[at] + 1;
            todo.push_front(nr * w + nc);
        }
    }
    int worst = 0;
    for (int at = 0; at < h * w; at++) {
        if (maze[at / w][at % w] == '.' && dist[at] < 0) return -1;
        worst = max(worst, dist[at]);
    }
    return worst;
}

int main() {
    ios::sync_with_stdio(false);
    cout << solve(cin) << '\n';
}
