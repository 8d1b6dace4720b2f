package leafcutter.storm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.storm.Config;
import org.apache.storm.DaemonConfig;
import org.apache.storm.metric.StormMetricsRegistry;
import org.apache.storm.scheduler.Cluster;
import org.apache.storm.scheduler.IScheduler;
import org.apache.storm.scheduler.TopologyDetails;
import org.apache.storm.scheduler.resource.RasNode;
import org.apache.storm.scheduler.resource.RasNodes;
import org.apache.storm.scheduler.resource.ResourceAwareScheduler;
import org.apache.storm.scheduler.resource.strategies.scheduling.ConstraintSolverStrategy;
import org.apache.storm.scheduler.resource.strategies.scheduling.RoundRobinResourceAwareStrategy;
import org.apache.storm.testing.TestWordCounter;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.SharedOffHeapWithinNode;
import org.apache.storm.topology.SharedOnHeap;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.utils.ServerUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Storm's own resource-aware scheduler is the judge of what fits, and of who gives way to whom. */
class DeclarationsTest extends SimulatedClusterSuite {
    private static final String LEFT = "Left to Storm's resource-aware scheduler";
    private static final Map<String, Object> HALF_A_SUPERVISOR_EACH =
            Map.of(Config.TOPOLOGY_COMPONENT_CPU_PCORE_PERCENT, 200.0);

    private void submit(String id, int workers, int each, Consumer<BoltDeclarer> split, Map<String, Object> conf) {
        TopologyBuilder builder = new TopologyBuilder();
        builder.setSpout("read", new TestWordSpout());
        split.accept(builder.setBolt("split", new TestWordCounter()).shuffleGrouping("read"));
        builder.setBolt("count", new TestWordCounter()).globalGrouping("split");
        cluster.submit(id, workers, each, builder.createTopology(), conf);
    }

    private static Map<String, Object> with(Map<String, Object> conf, String key, Object value) {
        Map<String, Object> more = new HashMap<>(conf);
        more.put(key, value);
        return more;
    }

    private List<String> components(String id, Worker worker) {
        return worker.executors().stream().map(cluster.topologies.get(id)::getComponentFromExecutor).toList();
    }

    private long splittersOn(String id, String supervisor) {
        return cluster.layout(id).on(supervisor).stream()
                .mapToLong(w -> Collections.frequency(components(id, w), "split")).sum();
    }

    private boolean runs(String id) {
        return cluster.layout(id).lacking(cluster.topologies.get(id).getExecutors()).isEmpty();
    }

    /** Places every executor again, one by one, and asks Storm each time whether it fits. */
    private void assertStormWouldAllow() {
        Cluster actual = cluster.state();
        Cluster replay = new Cluster(actual);
        cluster.topologies.keySet().forEach(id -> replay.freeSlots(List.copyOf(replay.getUsedSlotsByTopologyId(id))));
        RasNodes nodes = new RasNodes(new Cluster(replay));
        actual.getAssignments().forEach((id, assignment) -> assignment.getExecutorToSlot().forEach((executor, slot) -> {
            RasNode node = nodes.getNodeById(slot.getNodeId());
            assertTrue(node.wouldFit(slot, executor, cluster.topologies.get(id)), () -> id + " " + slot + " " + cluster);
            node.assignSingleExecutor(slot, executor, cluster.topologies.get(id));
        }));
        cluster.topologies.keySet()
                .forEach(id -> assertFalse(cluster.status(id).contains("break a declaration"), cluster::toString));
    }

    private void assertPlacedByLeafcutter(String id) {
        cluster.runMinutes(0.5);
        assertTrue(runs(id) && cluster.status(id).startsWith("Placed by Leafcutter"), cluster::toString);
        assertStormWouldAllow();
    }

    private Cluster scheduledBy(IScheduler scheduler) {
        Cluster state = cluster.state();
        scheduler.prepare(cluster.conf, new StormMetricsRegistry());
        scheduler.schedule(state.getTopologies(), state);
        scheduler.cleanup();
        return state;
    }

    @Test
    void opensMoreWorkersThanAskedForWhenCpuNeedsThemAndStillAvoidsLoad() {
        cluster.addSupervisors(4, 4, 8192);
        cluster.host("s1").othersCores = 3;
        cluster.submit("words", 1, 2, HALF_A_SUPERVISOR_EACH);
        assertPlacedByLeafcutter("words");
        assertEquals(Set.of("s0", "s2", "s3"), cluster.layout("words").supervisors());
    }

    @ParameterizedTest
    @ValueSource(strings = {Config.TOPOLOGY_RAS_ONE_EXECUTOR_PER_WORKER, Config.TOPOLOGY_RAS_ONE_COMPONENT_PER_WORKER})
    void keepsExecutorsInWorkersOfTheirOwn(String key) {
        cluster.addSupervisors(3, 4, 8192);
        submit("words", 1, 3, split -> {}, Map.of(key, true));
        assertPlacedByLeafcutter("words");
    }

    @Test
    void keepsToAWorkersHeapAndToSharedMemory() {
        cluster.addSupervisors(3, 4, 4000);
        submit("words", 1, 6, split -> split.setMemoryLoad(400).addSharedMemory(new SharedOnHeap(200, "cache"))
                .addSharedMemory(new SharedOffHeapWithinNode(500, "map")), Map.of());
        assertPlacedByLeafcutter("words");
    }

    @Test
    void putsWhatNeedsAGpuOnTheLoadedSupervisorThatHasSome() {
        cluster.addSupervisors(3, 4, 8192);
        String gpu = cluster.addSupervisor(4,
                Map.of(Declarations.CPU, 400.0, Declarations.MEMORY, 8192.0, "gpu.count", 2.0));
        cluster.host(gpu).othersCores = 3;
        submit("words", 2, 2, split -> split.addResource("gpu.count", 1), Map.of());
        assertPlacedByLeafcutter("words");
        assertEquals(2, splittersOn("words", gpu));
    }

    static List<Map<String, Object>> constraints() {
        return List.of(
                Map.of(Config.TOPOLOGY_RAS_CONSTRAINTS, List.of(List.of("read", "split")),
                        Config.TOPOLOGY_SPREAD_COMPONENTS, List.of("split")),
                Map.of(Config.TOPOLOGY_RAS_CONSTRAINTS,
                        Map.of("split", Map.of("maxNodeCoLocationCnt", 1, "incompatibleComponents", "read"))));
    }

    private void assertKeepsConstraints() {
        for (Worker worker : cluster.layout("words").workers()) {
            assertFalse(components("words", worker).containsAll(List.of("read", "split")), cluster::toString);
            assertTrue(splittersOn("words", worker.supervisor()) <= 1, cluster::toString);
        }
        assertTrue(runs("words"), cluster::toString);
    }

    @ParameterizedTest
    @MethodSource("constraints")
    void keepsConstraintsWhenPlacingMovingAndReviving(Map<String, Object> constraints) {
        cluster.addSupervisors(5, 4, 8192);
        submit("words", 1, 3, split -> {}, constraints);
        assertPlacedByLeafcutter("words");
        assertTrue(ConstraintSolverStrategy.validateSolution(cluster.state(), cluster.topologies.get("words")));

        List<String> used = cluster.layout("words").supervisors().stream().sorted().toList();
        cluster.host(used.get(0)).othersCores = 3.8;
        cluster.runMinutes(15);
        assertEquals(0, splittersOn("words", used.get(0)), cluster::toString);
        assertKeepsConstraints();

        cluster.loseSupervisor(cluster.supervisors.keySet().stream().filter(id -> splittersOn("words", id) > 0)
                .findFirst().orElseThrow());
        cluster.round();
        assertKeepsConstraints();
    }

    @Test
    void saysSoWhenItFindsAConstraintBroken() {
        cluster.addSupervisors(1, 4, 8192);
        submit("words", 1, 1, split -> {}, constraints().get(0));
        // Storm's default strategy ignores constraints.
        cluster.keep(scheduledBy(new ResourceAwareScheduler()));
        cluster.round();
        assertTrue(cluster.status("words").matches(".*break a declaration: \\w+ is incompatible with.*"),
                cluster::toString);
    }

    @Test
    void followsFavouredAndUnfavouredHosts() {
        cluster.addSupervisors(3, 4, 8192);
        cluster.host("s1").othersCores = 2;
        cluster.submit("fond", 2, 1, Map.of(Config.TOPOLOGY_SCHEDULER_FAVORED_NODES, List.of(Agents.host("s1"))));
        cluster.submit("wary", 3, 1, Map.of(Config.TOPOLOGY_SCHEDULER_UNFAVORED_NODES, List.of(Agents.host("s0"))));
        assertPlacedByLeafcutter("fond");
        assertEquals(Set.of("s1"), cluster.layout("fond").supervisors());
        assertEquals(0, cluster.executorsOn("wary", "s0"));
        assertPlacedByLeafcutter("wary");
    }

    @Test
    void leavesAStrategyThatItDoesNotKnowToStormAndNeverMovesIt() {
        cluster.addSupervisors(4, 4, 8192);
        cluster.submit("words", 1, 2, Map.of(Config.TOPOLOGY_ISOLATED_MACHINES, 2,
                Config.TOPOLOGY_SCHEDULER_STRATEGY, RoundRobinResourceAwareStrategy.class.getName()));
        cluster.round();
        assertEquals(2, cluster.layout("words").supervisors().size());
        cluster.layout("words").supervisors().forEach(id -> cluster.host(id).othersCores = 3.9);
        cluster.runMinutes(20);
        assertEquals(List.of(), cluster.moves);
        assertTrue(cluster.status("words").startsWith(LEFT + ", because its strategy is org."), cluster::toString);
    }

    static List<Map<String, Object>> beyondLeafcutter() {
        return List.of(Map.of(Config.TOPOLOGY_RAS_CONSTRAINTS, List.of(List.of("split"))),
                Map.of(Config.TOPOLOGY_RAS_ACKER_EXECUTORS_PER_WORKER, 2),
                Map.of(Config.TOPOLOGY_SCHEDULER_STRATEGY, ConstraintSolverStrategy.class.getName()));
    }

    @ParameterizedTest
    @MethodSource("beyondLeafcutter")
    void leavesOnlyTheTopologyThatItCannotFollowToStorm(Map<String, Object> conf) {
        cluster.conf.put(Config.NIMBUS_SCHEDULER_STRATEGY_CLASS_WHITELIST,
                List.of(cluster.conf.get(Config.TOPOLOGY_SCHEDULER_STRATEGY)));
        cluster.addSupervisors(2, 4, 8192);
        cluster.submit("odd", 1, 1, conf);
        cluster.submit("plain", 1, 1);
        assertPlacedByLeafcutter("plain");
        assertTrue(cluster.status("odd").startsWith(LEFT), cluster::toString);
    }

    @Test
    void takesNoSlotsForALeftOverNumberOfWorkers() {
        cluster.conf.put(Settings.REPLACES, "resource-aware");
        cluster.addSupervisors(2, 4, 8192);
        cluster.submit("words", 8, 4);
        assertPlacedByLeafcutter("words");
        assertEquals(2, cluster.layout("words").size());
    }

    @Test
    void evenSchedulingTakesOverATopologyWithMoreWorkersThanItAsksFor() {
        cluster.addSupervisors(4, 1, 8192);
        cluster.submit("words", 1, 6);
        cluster.keep(scheduledBy(new ResourceAwareScheduler()));
        assertEquals(3, cluster.layout("words").size());
        cluster.loseSupervisor(cluster.layout("words").supervisors().iterator().next());
        cluster.round();
        assertTrue(runs("words"), cluster::toString);
    }

    @Test
    void saysWhenReservationsKeepATopologyOut() {
        cluster.addSupervisors(1, 4, 8192);
        cluster.submit("declared", 1, 1, Map.of(Config.TOPOLOGY_COMPONENT_CPU_PCORE_PERCENT, 130.0));
        assertPlacedByLeafcutter("declared");
        cluster.submit("plain", 1, 1);
        cluster.runMinutes(1);
        assertTrue(cluster.status("plain").startsWith("Waiting, as other topologies have reserved"), cluster::toString);
    }

    static List<Map<String, Object>> higherRanks() {
        return List.of(Map.of(Config.TOPOLOGY_PRIORITY, 1), Map.of(Config.TOPOLOGY_SUBMITTER_USER, "guaranteed"));
    }

    @ParameterizedTest
    @MethodSource("higherRanks")
    void evictsForAHigherRankAndBringsTheEvictedBackLater(Map<String, Object> rank) {
        cluster.conf.put(DaemonConfig.RESOURCE_AWARE_SCHEDULER_USER_POOLS,
                Map.of("guaranteed", Map.of("cpu", 800, "memory", 8000)));
        cluster.addSupervisors(2, 4, 8192);
        cluster.submit("low", 1, 1, HALF_A_SUPERVISOR_EACH);
        assertPlacedByLeafcutter("low");
        cluster.submit("high", 1, 1, with(rank, Config.TOPOLOGY_COMPONENT_CPU_PCORE_PERCENT, 200.0));
        cluster.round();
        assertTrue(runs("high") && cluster.status("high").startsWith(LEFT), cluster::toString);
        cluster.runMinutes(1);
        assertEquals(0, cluster.layout("low").size());
        assertTrue(cluster.status("low").matches("Evicted for high.*Not enough resources.*"), cluster::toString);

        cluster.kill("high");
        cluster.runMinutes(0.5);
        assertTrue(runs("low") && !cluster.status("low").contains("Evicted"), cluster::toString);
    }

    @Test
    void givesTheLastRoomToTheHigherOfTwoThatArriveTogether() {
        cluster.addSupervisors(2, 4, 8192);
        cluster.submit("low", 1, 1, HALF_A_SUPERVISOR_EACH);
        cluster.submit("high", 1, 1, with(HALF_A_SUPERVISOR_EACH, Config.TOPOLOGY_PRIORITY, 1));
        assertPlacedByLeafcutter("high");
        assertEquals(0, cluster.layout("low").size());
    }

    @Test
    void keepsATopologyThatDeclaresNothingOutOfWhatOthersHaveReserved() {
        cluster.addSupervisors(2, 4, 2048);
        cluster.submit("declared", 1, 1, Map.of(Config.TOPOLOGY_COMPONENT_CPU_PCORE_PERCENT, 130.0));
        assertPlacedByLeafcutter("declared");
        cluster.submit("plain", 2, 20);
        cluster.runMinutes(0.5);
        assertTrue(runs("plain") && cluster.status("plain").startsWith("Placed by Storm's even"), cluster::toString);
        assertTrue(Collections.disjoint(cluster.layout("plain").supervisors(), cluster.layout("declared").supervisors()));
    }

    @Test
    void ignoresDeclarationsOnlyWhenToldToAndSaysSo() {
        cluster.conf.put(Settings.REPLACES, "default");
        cluster.addSupervisors(1, 4, 8192);
        cluster.submit("words", 1, 2, HALF_A_SUPERVISOR_EACH);
        cluster.runMinutes(0.5);
        assertTrue(runs("words") && cluster.status("words").contains("declares is ignored"), cluster::toString);
    }

    @Test
    void leavesRunningWhatTheResourceAwareSchedulerPlacedInFewerWorkers() {
        cluster.conf.put(Settings.REPLACES, "resource-aware");
        cluster.addSupervisors(4, 4, 8192);
        cluster.submit("words", 4, 1);
        cluster.keep(scheduledBy(new ResourceAwareScheduler()));
        Layout found = cluster.layout("words");
        assertEquals(1, found.size());
        cluster.runMinutes(5);
        assertEquals(found, cluster.layout("words"));
    }

    @ParameterizedTest
    @ValueSource(strings = {Settings.MODE, Settings.TOKEN_FILE})
    void keepsDeclarationsWhenItOnlyAdvisesOrCannotPlan(String key) {
        cluster.conf.put(key, "advise");
        cluster.addSupervisors(3, 4, 8192);
        cluster.submit("words", 1, 2, HALF_A_SUPERVISOR_EACH);
        // The simulated agents need no token, so it is the solver that cannot be asked.
        cluster.runMinutes(0.5);
        assertTrue(runs("words") && cluster.status("words").startsWith(LEFT), cluster::toString);
        assertStormWouldAllow();
    }

    @Test
    void standsInForTheResourceAwareSchedulerEvenWithAWrongSetting() {
        cluster.conf.putAll(Map.of(Settings.REPLACES, "resource-aware", Settings.ALGORITHM, "fastest",
                DaemonConfig.STORM_SCHEDULER, LeafcutterScheduler.class.getName()));
        cluster.addSupervisors(3, 4, 8192);
        cluster.submit("words", 1, 4);
        cluster.keep(scheduledBy(new LeafcutterScheduler()));
        assertTrue(runs("words") && cluster.status("words").startsWith(LEFT), cluster::toString);
        assertStormWouldAllow();
        assertTrue(ServerUtils.isRas(cluster.conf), "Nimbus goes on counting ackers by the heap");
    }

    static IntStream seeds() {
        return IntStream.rangeClosed(1, Integer.getInteger("seeds", 8));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void runsWhateverStormCouldAndBreaksNothing(int seed) {
        Random random = new Random(seed * 7919L);
        cluster.conf.put(Settings.REPLACES, "resource-aware");
        cluster.conf.put(DaemonConfig.STORM_WORKER_MIN_CPU_PCORE_PERCENT, 25.0 * random.nextInt(2));
        // Storm searches anew in every round for a topology that fits nowhere.
        cluster.conf.put(DaemonConfig.RESOURCE_AWARE_SCHEDULER_MAX_STATE_SEARCH, 100);
        for (int i = 0; i < 6; i++) {
            String id = cluster.addSupervisor(2 + random.nextInt(4),
                    Map.of(Declarations.CPU, 100.0 * (2 + random.nextInt(6)),
                    Declarations.MEMORY, 1024.0 * (2 + random.nextInt(4)), "gpu.count", 2.0 * random.nextInt(2)));
            cluster.host(id).othersCores = 3 * random.nextDouble();
        }
        List<Map<String, Object>> rules =
                new ArrayList<>(List.of(Map.of(), Map.of(), Map.of(Config.TOPOLOGY_WORKER_MAX_HEAP_SIZE_MB, 2000.0),
                Map.of(Config.TOPOLOGY_RAS_ONE_COMPONENT_PER_WORKER, true),
                        Map.of(Config.TOPOLOGY_RAS_ONE_EXECUTOR_PER_WORKER, true)));
        rules.add(with(constraints().get(1), Config.TOPOLOGY_SCHEDULER_STRATEGY, ConstraintSolverStrategy.class.getName()));
        for (String id : List.of("a", "b", "c", "d")) {
            Map<String, Object> conf = with(rules.get(random.nextInt(rules.size())), Config.TOPOLOGY_PRIORITY,
                    random.nextInt(30));
            submit(id, 1 + random.nextInt(3), 1 + random.nextInt(3), split -> {
                split.setCPULoad(30 + random.nextInt(120)).setMemoryLoad(100 + random.nextInt(400), random.nextInt(300));
                if (random.nextInt(4) == 0) split.addResource("gpu.count", 1);
                if (random.nextInt(4) == 0) split.addSharedMemory(new SharedOnHeap(200, "cache"));
                if (random.nextInt(4) == 0) split.addSharedMemory(new SharedOffHeapWithinNode(400, "map"));
            }, conf);
            TopologyDetails topology = cluster.topologies.get(id);
            boolean stormCould = !scheduledBy(new ResourceAwareScheduler()).needsSchedulingRas(topology);
            cluster.runMinutes(0.5);
            assertTrue(runs(id) || !stormCould, cluster::toString);
            assertStormWouldAllow();
        }
        cluster.loseSupervisor("s" + random.nextInt(6));
        for (int minute = 0; minute < 16; minute++) {
            cluster.runMinutes(1);
            assertStormWouldAllow();
        }
    }
}
