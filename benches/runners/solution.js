// A contestant's monkey solution.
const DR = [0, 1, 0, -1, 1, 2, 2, 1, -1, -2, -1, -2];
const DC = [1, 0, -1, 0, 2, 1, -1, -2, 2, 1, -2, -1];

function solve([k, w, h, ...wall]) {
    const least = wall.map(() => k + 1);
    const todo = [[0, 0, 0, 0]];
    for (const [r, c, jumps, steps] of todo) {
        if (r === h - 1 && c === w - 1) return steps;
        for (let m = 0; m < 12; m++) {
            const nr = r + DR[m], nc = c + DC[m], nj = jumps + (m >= 4), at = nr * w + nc;
            if (nr < 0 || nc < 0 || nr >= h || nc >= w || wall[at] || nj >= least[at]) continue;
            least[at] = nj;
            todo.push([nr, nc, nj, steps + 1]);
        }
    }
    return -1;
}

console.log(solve(require("fs").readFileSync("/dev/stdin", "utf8").trim().split(/\s+/).map(Number)));
