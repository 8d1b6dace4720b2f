package leafcutter.storm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.scheduler.ExecutorDetails;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** From Storm's figures to cores, for a WordCount of one executor each on a host that uses one core. */
class NeedsTest extends ModelClusterSuite {
    private static final GlobalStreamId PAGES = new GlobalStreamId("read", "default");
    private static final GlobalStreamId WORDS = new GlobalStreamId("split", "default");
    private static final Hosts HOSTS = new Hosts(List.of(new Supervisor("s0", "host", 2)),
            Map.of("host", new AgentLoads.Load(2, new AgentLoads.Free(0.5, 1, 1, 1), 0, 0, 0, Map.of(), Instant.now())));

    private final Profiles profiles = new Profiles();

    @BeforeEach
    void submit() {
        cluster.addSupervisors(1, 4, 8192);
        cluster.submit("words", 1, 1);
    }

    private TopologyView view(boolean running) {
        return cluster.view("words", running, "auto");
    }

    private Workload measure(double splitterBusy) {
        Map<String, Meter.Rates> byComponent = Map.of(
                "read", new Meter.Rates(Map.of(), Map.of(PAGES, 100.0), 0),
                "split", new Meter.Rates(Map.of(PAGES, 100.0), Map.of(WORDS, 200_000.0), splitterBusy),
                "count", new Meter.Rates(Map.of(WORDS, 200_000.0), Map.of(), 0));
        TopologyView view = view(true);
        Map<ExecutorDetails, Meter.Rates> rates = new HashMap<>();
        view.executors().forEach((executor, its) -> rates.put(executor, byComponent.get(its.component())));
        Measurement measurement = Measurement.of(view, new Meter.Reading(rates, null), HOSTS);
        return profiles.workload(measurement,
                new Attribution().needs(HOSTS, new Speeds(), List.of(measurement)).get("words"));
    }

    private static double cores(Workload workload, String component) {
        TopologyView view = workload.view();
        return workload.need(view.movable().stream().filter(e -> view.component(e).equals(component)).toList()).cores();
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.7, 2, 6})
    void doesNotTakeWaitingInExecuteForWork(double splitterBusy) {
        Workload workload = measure(splitterBusy);
        assertEquals(1, workload.need(workload.view().movable()).cores(), 1e-9);
        assertEquals(0.2, cores(workload, "count"), 0.02);
    }

    @Test
    void chargesBothEndsForTuplesBetweenWorkers() {
        Workload together = measure(6);
        cluster.submit("words", 3, 1);
        assertEquals(0.18, cores(measure(6), "count") - cores(together, "count"), 0.03);
    }

    @Test
    void sharesWhatAComponentNeededAmongTheExecutorsOfItsNextSubmission() {
        double splitting = cores(measure(6), "split");
        cluster.submit("words", 2, 4);
        Workload next = profiles.workload(Measurement.of(view(false), Meter.Reading.none(""), HOSTS), null);
        assertFalse(next.measured());
        assertEquals(splitting, cores(next, "split"), 1e-9);
        assertEquals(200_000, Talk.sum(next.talk().values()).received().get(WORDS), 1e-6);
    }
}
