// A contestant's monkey solution.
val dr = intArrayOf(0, 1, 0, -1, 1, 2, 2, 1, -1, -2, -1, -2)
val dc = intArrayOf(1, 0, -1, 0, 2, 1, -1, -2, 2, 1, -2, -1)

fun numbers() = readLine()!!.trim().split(" ").map { it.toInt() }

fun main(words: Array<String>) {
    val (k) = numbers()
    val (w, h) = numbers()
    val wall = List(h) { numbers() }
    val least = Array(h) { IntArray(w) { k + 1 } }
    val todo = java.util.ArrayDeque(listOf(listOf(0, 0, 0, 0)))
    while (todo.isNotEmpty()) {
        val (r, c, jumps, steps) = todo.poll()
        if (r == h - 1 && c == w - 1) return println(steps)
        for (m in 0 until 12) {
            val (nr, nc, nj) = listOf(r + dr[m], c + dc[m], jumps + (m + 4) / 8)
            if (nr !in 0 until h || nc !in 0 until w || wall[nr][nc] != 0 || nj >= least[nr][nc]) continue
            least[nr][nc] = nj
            todo.add(listOf(nr, nc, nj, steps + 1))
        }
    }
    println(-1)
}
