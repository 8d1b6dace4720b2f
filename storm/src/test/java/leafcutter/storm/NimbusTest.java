package leafcutter.storm;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import leafcutter.storm.wordcount.WordCount;
import org.apache.storm.Config;
import org.apache.storm.DaemonConfig;
import org.apache.storm.LocalCluster;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a real Nimbus does only for its own resource-aware scheduler. It has no supervisors, so nothing starts. */
class NimbusTest {
    @Test
    void goesOnCountingAckersAndShowingGuarantees(@TempDir Path folder) throws Exception {
        Assumptions.assumeTrue(Server.URL != null, Server.HOW_TO_RUN);
        String owner = System.getProperty("user.name");
        try (var zooKeeper = new LoopbackZooKeeper(Files.createDirectory(folder.resolve("zookeeper")), 0, 2000)) {
            Map<String, Object> conf = Server.settings(folder, Agents.host("nimbus"));
            conf.put(DaemonConfig.STORM_SCHEDULER, LeafcutterScheduler.class.getName());
            conf.put(DaemonConfig.RESOURCE_AWARE_SCHEDULER_USER_POOLS, Map.of(owner, Map.of("cpu", 300, "memory", 2000)));
            conf.put(Config.STORM_ZOOKEEPER_SERVERS, List.of("127.0.0.1"));
            conf.put(Config.STORM_ZOOKEEPER_PORT, zooKeeper.port());
            try (LocalCluster storm = new LocalCluster.Builder().withSupervisors(0).withDaemonConf(conf).build()) {
                // Twelve executors and one acker need three workers of 768 MB.
                storm.submitTopology("words", new Config(), WordCount.build(null, null, 4).createTopology());
                String id = storm.getTopologyInfoByName("words").get_id();
                assertEquals(3, Utils.parseJson(storm.getTopologyConf(id))
                        .get(Config.TOPOLOGY_ACKER_EXECUTORS) instanceof Number n ? n.intValue() : 0);
                assertEquals(300, storm.getNimbus().getOwnerResourceSummaries(owner).get(0).get_cpu_guarantee());
                new Poll(() -> {}, () -> storm.getTopologyInfo(id).get_sched_status(), Duration.ofMillis(200))
                        .until("it says why it waits",
                        () -> String.valueOf(storm.getTopologyInfo(id).get_sched_status())
                                .contains("Not enough resources"));
            }
        }
    }
}
