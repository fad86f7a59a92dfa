import java.io.*;
import java.util.*;

/** A contestant's monkey solution. */
public class Main {
    static final int[] DR = {0, 1, 0, -1, 1, 2, 2, 1, -1, -2, -1, -2};
    static final int[] DC = {1, 0, -1, 0, 2, 1, -1, -2, 2, 1, -2, -1};

    public static void main(String[] words) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        int k = Integer.parseInt(in.readLine());
        StringTokenizer size = new StringTokenizer(in.readLine());
        int w = Integer.parseInt(size.nextToken()), h = Integer.parseInt(size.nextToken());
        String[] board = new String[h];
        for (int r = 0; r < h; r++) board[r] = in.readLine();
        boolean[][][] seen = new boolean[h][w][k + 1];
        Queue<int[]> todo = new ArrayDeque<>();
        for (int[] at = {0, 0, 0, 0}; at != null; at = todo.poll()) {
            if (at[0] == h - 1 && at[1] == w - 1) {
                System.out.println(at[3]);
                System.exit(0);
            }
            for (int m = 0; m < 12; m++) {
                int r = at[0] + DR[m], c = at[1] + DC[m], jumps = at[2] + (m >= 4 ? 1 : 0);
                if (jumps > k || r < 0 || c < 0 || r >= h || c >= w) continue;
                if (board[r].charAt(2 * c) == '1' || seen[r][c][jumps]) continue;
                seen[r][c][jumps] = true;
                todo.add(new int[] {r, c, jumps, at[3] + 1});
            }
        }
        System.out.println(-1);
    }
}
