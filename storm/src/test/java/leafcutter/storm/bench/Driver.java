package leafcutter.storm.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import leafcutter.storm.LoopbackZooKeeper;
import leafcutter.storm.wordcount.FileFeed;
import leafcutter.storm.wordcount.FileTally;
import leafcutter.storm.wordcount.FixedEffort;
import leafcutter.storm.wordcount.WordCount;
import org.apache.storm.Config;
import org.apache.storm.LocalCluster;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.ExecutorSummary;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.TopologyInfo;
import org.apache.storm.utils.NimbusClient;
import org.apache.storm.utils.Utils;

/** Runs ZooKeeper, and talks to Nimbus for the benchmark: one JSON command a line in, one JSON answer a line out. */
public final class Driver {
    private static final String NAME = "wordcount";
    private static final ObjectMapper JSON = new ObjectMapper();

    private Driver() {}

    public static void main(String[] folder) throws Exception {
        Map<String, Object> conf = Utils.readStormConfig();
        int port = (Integer) conf.get(Config.STORM_ZOOKEEPER_PORT);
        try (LoopbackZooKeeper zooKeeper = new LoopbackZooKeeper(Path.of(folder[0]), port, 2000)) {
            System.out.println("{}");
            BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
            for (String line; (line = commands.readLine()) != null; ) {
                Object answer;
                try (NimbusClient nimbus = NimbusClient.Builder.withConf(conf).build()) {
                    answer = obey(JSON.readTree(line), nimbus.getClient());
                } catch (Exception fault) {
                    answer = Map.of("error", fault.toString());
                }
                System.out.println(JSON.writeValueAsString(answer));
            }
        }
    }

    private static Object obey(JsonNode command, Nimbus.Iface nimbus) throws Exception {
        switch (command.get("do").asText()) {
            case "submit" -> submit(command);
            case "kill" -> nimbus.killTopologyWithOpts(NAME, LocalCluster.KILL_NOW);
            case "describe" -> {
                return describe(nimbus.getTopologyInfoByName(NAME));
            }
            default -> {}
        }
        var cluster = nimbus.getClusterInfo();
        return Map.of("supervisors", cluster.get_supervisors_size(), "topologies", cluster.get_topologies_size());
    }

    private static void submit(JsonNode command) throws Exception {
        String folder = command.get("folder").asText();
        Config conf = JSON.convertValue(command.get("conf"), Config.class);
        WordCount.Tally tally = command.get("logsCounts").asBoolean() ? new FileTally(folder) : (page, word, count) -> {};
        StormTopology topology = WordCount.build(new FileFeed(folder), new FixedEffort(command.get("pageMs").asDouble()),
                tally, command.get("executorsEach").asInt()).createTopology();
        topology.get_bolts().get("split").get_common().set_json_conf(command.get("splitConf").toString());
        StormSubmitter.submitTopology(NAME, conf, topology);
    }

    private static Object describe(TopologyInfo info) {
        Map<String, Long> splitters = info.get_executors().stream()
                .filter(executor -> executor.get_component_id().equals("split"))
                .collect(Collectors.groupingBy(ExecutorSummary::get_host, Collectors.counting()));
        return Map.of("status", info.is_set_sched_status() ? info.get_sched_status() : "", "splitters", splitters,
                "placement", info.get_executors().stream()
                        .map(e -> e.get_executor_info().get_task_start() + e.get_host()).sorted().toList());
    }
}
