// A contestant's monkey solution.
package main

import (
	"bufio"
	"fmt"
	"os"
)

var dr = []int{0, 1, 0, -1, 1, 2, 2, 1, -1, -2, -1, -2}
var dc = []int{1, 0, -1, 0, 2, 1, -1, -2, 2, 1, -2, -1}

func main() {
	in := bufio.NewReader(os.Stdin)
	var k, w, h int
	fmt.Fscan(in, &k, &w, &h)
	wall, least := make([]int, w*h), make([]int, w*h)
	for i := range wall {
		fmt.Fscan(in, &wall[i])
		least[i] = k + 1
	}
	for todo := [][4]int{{}}; len(todo) > 0; todo = todo[1:] {
		r, c, jumps, steps := todo[0][0], todo[0][1], todo[0][2], todo[0][3]
		if r == h-1 && c == w-1 {
			fmt.Println(steps)
			return
		}
		for m := range dr {
			nr, nc, nj := r+dr[m], c+dc[m], jumps+(m+4)/8
			if nr >= 0 && nc >= 0 && nr < h && nc < w && wall[nr*w+nc] == 0 && nj < least[nr*w+nc] {
				least[nr*w+nc] = nj
				todo = append(todo, [4]int{nr, nc, nj, steps + 1})
			}
		}
	}
	fmt.Println(-1)
}
