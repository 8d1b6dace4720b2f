package leafcutter.storm;

import static java.util.stream.Collectors.toSet;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import leafcutter.storm.wordcount.WordCount;
import org.apache.storm.scheduler.Cluster;
import org.apache.storm.scheduler.TopologyDetails;
import org.apache.storm.testing.TestWordCounter;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FirstPlacementTest extends ModelClusterSuite {
    @ParameterizedTest
    @CsvSource({"1, 1", "3, 3", "12, 12", "28, 28", "40, 28"})
    void startsTheWorkersAskedForWhileSlotsLast(int asked, int started) throws Exception {
        cluster.addSupervisors(7, 4, 8192);
        cluster.background.put("s0", 3.9);
        cluster.submit("words", asked, 12);
        Layout layout = cluster.placed("words");
        assertTrue(cluster.status("words").startsWith("Placed by Leafcutter"), cluster::toString);
        assertEquals(started, layout.size());
        assertEquals(36, layout.supervisorByExecutor().size());
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "paper", "greedy"})
    void givesALoadedSupervisorLess(String algorithm) throws Exception {
        cluster.conf.put(Settings.ALGORITHM, algorithm);
        cluster.addSupervisors(3, 4, 8192);
        cluster.background.put("s1", 3.0);
        cluster.submit("words", 3, 6);
        cluster.placed("words");
        assertTrue(cluster.status("words").startsWith("Placed by Leafcutter (" + algorithm), cluster::toString);
        assertTrue(cluster.executorsOn("words", "s1") <= 3, cluster::toString);
    }

    /** Nothing is known of what its components cost, so no saving in traffic is worth parting them. */
    @Test
    void givesEverySupervisorItsShareOfEachComponentOfANewTopology() throws Exception {
        TopologyBuilder chain = new TopologyBuilder();
        chain.setSpout("a", new TestWordSpout());
        for (String link : List.of("ab", "bc", "cd")) {
            chain.setBolt(link.substring(1), new TestWordCounter())
                    .fieldsGrouping(link.substring(0, 1), new Fields("word"));
        }
        cluster.addSupervisors(2, 4, 8192);
        cluster.submit("chain", 2, 2, chain.createTopology(), Map.of());
        for (Worker worker : cluster.placed("chain").workers()) {
            assertEquals(List.of("a", "b", "c", "d"), components("chain", worker));
        }
    }

    @Test
    void avoidsABlacklistedSupervisorThoughItIsTheIdlest() throws Exception {
        cluster.addSupervisors(3, 4, 8192);
        cluster.background.putAll(Map.of("s1", 2.0, "s2", 2.0));
        cluster.blacklist.add("s0");
        cluster.submit("words", 3, 4);
        assertEquals(Set.of("s1", "s2"), cluster.placed("words").supervisors());
    }

    @Test
    void keepsWithinDeclaredMemory() throws Exception {
        cluster.addSupervisors(1, 4, 3 * 128);
        cluster.addSupervisors(1, 4, 8192);
        cluster.background.put("s1", 3.0);
        cluster.submit("words", 2, 4);
        cluster.placed("words");
        assertEquals(3, cluster.executorsOn("words", "s0"));
    }

    @Test
    void runsATopologyThatExceedsDeclaredMemoryAsStormWould() throws Exception {
        cluster.addSupervisors(2, 4, 256);
        cluster.submit("words", 2, 4);
        assertEquals(12, cluster.placed("words").supervisorByExecutor().size());
        assertTrue(cluster.status("words").matches("Placed by Storm's even.*memory.*"), cluster::toString);
    }

    @Test
    void keepsTopologiesThatArriveTogetherApart() throws Exception {
        cluster.addSupervisors(4, 4, 8192);
        cluster.submit("first", 2, 4);
        cluster.submit("second", 2, 4);
        Set<String> first = cluster.placed("first").supervisors();
        assertTrue(Collections.disjoint(first, cluster.placed("second").supervisors()), cluster::toString);
    }

    @Test
    void putsExecutorsThatTalkIntoOneWorker() throws Exception {
        TopologyBuilder pairs = new TopologyBuilder();
        for (String pair : List.of("a", "b", "c")) {
            pairs.setSpout(pair + "-read", new TestWordSpout());
            pairs.setBolt(pair + "-count", new TestWordCounter()).fieldsGrouping(pair + "-read", new Fields("word"));
        }
        cluster.addSupervisors(1, 4, 8192);
        cluster.submit("pairs", 3, 1, pairs.createTopology(), Map.of());
        assertEquals(
                Set.of(List.of("a-count", "a-read"), List.of("b-count", "b-read"), List.of("c-count", "c-read")),
                cluster.placed("pairs").workers().stream().map(worker -> components("pairs", worker)).collect(toSet()));
    }

    @Test
    void keepsTheReceiversOfALocalShuffleBesideTheirSenders() throws Exception {
        cluster.addSupervisors(2, 4, 8192);
        cluster.background.put("s1", 2.0);
        cluster.submit("words", 2, 6, WordCount.build(null, null, 6).createTopology(), Map.of());
        for (Worker worker : cluster.placed("words").workers()) {
            List<String> components = components("words", worker);
            assertEquals(Collections.frequency(components, "read"), Collections.frequency(components, "split"));
        }
        assertEquals(6, cluster.executorsOn("words", "s1"));
    }

    @Test
    void followsARebalanceToFewerWorkers() throws Exception {
        cluster.addSupervisors(4, 4, 8192);
        cluster.submit("words", 4, 4);
        cluster.placed("words");
        cluster.rebalance("words", 2, 4);
        assertEquals(2, cluster.placed("words").size());
        assertFalse(cluster.state().needsScheduling(cluster.state().getTopologies().getById("words")));
    }

    @Test
    void addsTheWorkersThatItLackedWhenSlotsAppear() throws Exception {
        cluster.addSupervisors(1, 2, 8192);
        cluster.submit("words", 4, 4);
        assertEquals(2, cluster.placed("words").size());
        cluster.addSupervisors(1, 4, 8192);
        cluster.poll.until("it has four workers", () -> cluster.layout("words").size() == 4);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
    void placesRandomTopologiesWithinEveryLimit(int seed) throws Exception {
        Random random = new Random(seed);
        for (int i = 0; i < 6; i++) {
            cluster.addSupervisors(1, 3 + random.nextInt(3), 128 * (16 + random.nextInt(16)));
            cluster.background.put("s" + i, 3.5 * random.nextDouble());
        }
        cluster.blacklist.add("s" + random.nextInt(6));
        List<String> ids = List.of("a", "b", "c");
        for (String id : ids) {
            int each = 2 + random.nextInt(4);
            int workers = 1 + random.nextInt(5);
            cluster.submit(id, workers, each, WordCount.build(null, null, each).createTopology(), Map.of());
        }
        for (String id : ids) {
            Layout layout = cluster.placed(id);
            Cluster state = cluster.state();
            TopologyDetails topology = state.getTopologies().getById(id);
            assertTrue(cluster.status(id).startsWith("Placed by Leafcutter"), cluster::toString);
            assertEquals(topology.getExecutors(), layout.supervisorByExecutor().keySet());
            assertEquals(topology.getNumWorkers(), layout.size());
            assertTrue(Collections.disjoint(cluster.blacklist, layout.supervisors()));
            state.getSupervisors().values()
                    .forEach(any -> assertTrue(state.getScheduledMemoryForNode(any.getId()) <= any.getTotalMemory()));
        }
    }

    private List<String> components(String id, Worker worker) {
        TopologyDetails topology = cluster.state().getTopologies().getById(id);
        return worker.executors().stream().map(topology::getComponentFromExecutor).sorted().toList();
    }
}
