// The same measure as time_decisions.cpp, of Spark's parsePlan. It runs inside the JVM, so no bridge is timed.
import java.nio.charset.StandardCharsets;
import org.apache.spark.sql.execution.SparkSqlParser;

public class TimeSparkParser {
  public static void main(String[] arguments) throws Exception {
    String[] statements = new String(System.in.readAllBytes(), StandardCharsets.UTF_8).split("\0");
    SparkSqlParser parser = new SparkSqlParser();
    long start = System.nanoTime();
    parser.parsePlan(statements[0]);
    long first = System.nanoTime() - start;

    int rounds = 2000 / statements.length + 1;
    long best = Long.MAX_VALUE;
    for (long end = System.nanoTime() + Long.parseLong(arguments[0]) * 1_000_000_000L; System.nanoTime() < end; ) {
      start = System.nanoTime();
      for (int round = 0; round < rounds; round++) {
        for (String sql : statements) parser.parsePlan(sql);
      }
      best = Math.min(best, System.nanoTime() - start);
    }
    System.out.println(first / 1e3 + " " + best / 1e3 / rounds / statements.length);
  }
}
