import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.InputStreamReader;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.operaton.bpm.engine.ProcessEngine;
import org.operaton.bpm.engine.ProcessEngineConfiguration;
import org.operaton.bpm.engine.TaskService;

/**
 * Cases of three user tasks on an embedded Operaton with its default history. The arguments are the JDBC URL, the
 * user, the password, the model and the number of clients. Each line of input is a number of seconds to run for, and
 * is answered with the cases a second.
 */
public class Cases {
  private static final int TASKS = 3;
  /** Its generator of ids needs a connection while every client holds one, and would otherwise wait for 20 seconds. */
  private static final int SPARE_CONNECTIONS = 4;

  public static void main(String[] args) throws Exception {
    // The pool's threads would keep a failed run alive.
    Thread.setDefaultUncaughtExceptionHandler((thread, error) -> {
      error.printStackTrace();
      System.exit(1);
    });
    int clients = Integer.parseInt(args[4]);
    ProcessEngine engine = ProcessEngineConfiguration.createStandaloneProcessEngineConfiguration()
        .setJdbcDriver("org.postgresql.Driver")
        .setJdbcUrl(args[0])
        .setJdbcUsername(args[1])
        .setJdbcPassword(args[2])
        .setJdbcMaxActiveConnections(clients + SPARE_CONNECTIONS)
        .setJdbcMaxIdleConnections(clients + SPARE_CONNECTIONS)
        .setDatabaseSchemaUpdate(ProcessEngineConfiguration.DB_SCHEMA_UPDATE_TRUE)
        .buildProcessEngine();
    engine.getRepositoryService().createDeployment().addInputStream("case.bpmn", new FileInputStream(args[3])).deploy();

    ExecutorService threads = Executors.newFixedThreadPool(clients);
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      long started = System.nanoTime();
      long until = started + (long) (Double.parseDouble(line) * 1e9);
      Callable<Integer> client = () -> {
        int finished = 0;
        for (; System.nanoTime() < until; finished++) runCase(engine);
        return finished;
      };
      int finished = 0;
      for (Future<Integer> count : threads.invokeAll(Collections.nCopies(clients, client))) finished += count.get();
      System.out.println(finished * 1e9 / (System.nanoTime() - started));
    }
    threads.shutdown();
    engine.close();
  }

  private static void runCase(ProcessEngine engine) {
    TaskService tasks = engine.getTaskService();
    String instance = engine.getRuntimeService().startProcessInstanceByKey("three-tasks", Map.of("ref", "load", "amount", 1)).getId();
    for (int step = 0; step < TASKS; step++) tasks.complete(tasks.createTaskQuery().processInstanceId(instance).singleResult().getId());
  }
}
