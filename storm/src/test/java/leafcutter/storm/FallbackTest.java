package leafcutter.storm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.storm.metric.StormMetricsRegistry;
import org.apache.storm.scheduler.Cluster;
import org.apache.storm.scheduler.SchedulerAssignment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FallbackTest extends ModelClusterSuite {
    private void assertPlacedEvenly(String reason) throws Exception {
        cluster.addSupervisors(3, 4, 8192);
        cluster.submit("words", 3, 4);
        cluster.placed("words");
        String status = cluster.status("words");
        assertTrue(status.startsWith("Placed by Storm's even scheduling") && status.contains(reason), status);
        for (String supervisor : List.of("s0", "s1", "s2")) assertEquals(4, cluster.executorsOn("words", supervisor));
    }

    @ParameterizedTest
    @CsvSource({
        "DOWN, 30, cannot be reached",
        "STALLS, 1, did not answer within",
        "ENDLESS, 30, too long",
        "NOT_JSON, 30, not JSON",
        "NO_ASSIGNMENT, 30, none of the supervisors offered",
        "ALL_ON_ONE, 30, far worse than an even one",
    })
    void namesWhatIsWrongWithTheServer(FaultyProxy.Fault fault, int timeout, String reason) throws Exception {
        try (FaultyProxy proxy = new FaultyProxy()) {
            proxy.set(fault);
            cluster.conf.put(Settings.URL, proxy.url());
            cluster.conf.put(Settings.TIMEOUT, timeout);
            assertPlacedEvenly(reason);
        }
    }

    @Test
    void waitsOnlySoLongForAFirstPlan() throws Exception {
        try (FaultyProxy proxy = new FaultyProxy()) {
            proxy.set(FaultyProxy.Fault.HANGS);
            cluster.conf.put(Settings.URL, proxy.url());
            cluster.conf.put(Settings.WAIT, 1);
            assertPlacedEvenly("within 1 s");
        }
    }

    @ParameterizedTest
    @CsvSource({"secret-but-wrong, with 401", "secret and more, must hold a token and nothing else"})
    void namesABadTokenWithoutShowingIt(String token, String reason) throws Exception {
        Files.writeString(tokenFile(), token);
        assertPlacedEvenly(reason);
        assertFalse(cluster.status("words").contains("secret"));
    }

    @Test
    void readsATokenThatWasSavedOnWindows() throws Exception {
        Files.writeString(tokenFile(), "\uFEFF" + Files.readString(tokenFile()).strip() + "\r\n\r\n");
        cluster.addSupervisors(1, 4, 8192);
        cluster.submit("words", 1, 1);
        cluster.placed("words");
        assertTrue(cluster.status("words").startsWith("Placed by Leafcutter"), cluster::toString);
    }

    @ParameterizedTest
    @CsvSource({
        "leafcutter.url, leafcutter:8080, must be an http or https address",
        "leafcutter.algorithm, fastest, must be one of",
        "leafcutter.move.threshold, 10%, must be a number from 0.01 to 1",
        "leafcutter.replaces, ras, must be one of",
        "leafcutter.mod, advise, is not a setting",
    })
    void schedulesAsStormWouldWhenASettingIsWrong(String key, String value, String reason) {
        cluster.addSupervisors(3, 4, 8192);
        cluster.submit("words", 3, 4);
        cluster.conf.put(key, value);
        LeafcutterScheduler scheduler = new LeafcutterScheduler();
        scheduler.prepare(cluster.conf, new StormMetricsRegistry());
        Cluster state = cluster.state();
        scheduler.schedule(state.getTopologies(), state);
        assertEquals(List.of(), state.needsSchedulingTopologies());
        assertTrue(state.getStatus("words").contains(key + " " + reason), state.getStatus("words"));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, Integer.MAX_VALUE})
    void letsNoErrorOutOfARound(int failures) {
        cluster.addSupervisors(3, 4, 8192);
        cluster.submit("words", 3, 4);
        AtomicInteger left = new AtomicInteger();
        Cluster state = new Cluster(cluster.state()) {
            @Override
            public SchedulerAssignment getAssignmentById(String id) {
                if (left.getAndDecrement() > 0) throw new StackOverflowError();
                return super.getAssignmentById(id);
            }
        };
        left.set(failures);
        LeafcutterScheduler scheduler = new LeafcutterScheduler();
        scheduler.prepare(cluster.conf, new StormMetricsRegistry());
        scheduler.schedule(state.getTopologies(), state);
        scheduler.cleanup();
        assertTrue(state.getStatus("words").contains("failed with java.lang.StackOverflowError"));
        assertEquals(failures == 1 ? 3 : 0, state.getUsedSlots().size());
    }

    private Path tokenFile() {
        return Path.of((String) cluster.conf.get(Settings.TOKEN_FILE));
    }
}
