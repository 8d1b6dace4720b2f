package leafcutter.storm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Three executors in two workers on two supervisors, which no plan can balance while those are equal. */
class AdvisorTest extends ModelClusterSuite {
    private Advisor advisor;
    private Workload workload;

    private void start(int sustainSeconds) {
        cluster.conf.put(Settings.SUSTAIN, sustainSeconds);
        Settings settings = Settings.read(cluster.conf);
        advisor = new Advisor(settings, new Solver(settings, new LeafcutterClient(settings)));
        cluster.addSupervisors(2, 4, 8192);
        cluster.submit("words", 2, 1);
        TopologyView view = cluster.view("words", true, "greedy");
        workload = new Workload(view, new HashMap<>(), new HashMap<>(), true, null);
        for (var executor : view.movable()) {
            workload.needs().put(executor, new Need(1.5, 0, 0, 0));
            workload.talk().put(executor, Talk.sum(List.of()));
        }
    }

    /** The supervisor with two of the executors has only this share of its CPU to offer. */
    private Advice.State advise(double share) {
        Map<String, Offer> offers = new HashMap<>();
        for (Worker worker : workload.view().layout().workers()) {
            double cpu = worker.executors().size() == 2 ? share : 1;
            offers.put(worker.supervisor(), new Offer(4, 1, new AgentLoads.Free(cpu, 1, 1, 1), 8192, 1000));
        }
        Forecast forecast = new Forecast(workload, new Capacity.Offers(offers, List.of()));
        return advisor.improve(forecast, Duration.ofHours(1), true).state();
    }

    @Test
    void repeatsAFruitlessSearchOnlyWhenThereIsMoreToGain() {
        start(600);
        assertEquals(Advice.State.STEADY, advise(1));
        long searchedAt = advisor.searchedAt();
        assertEquals(Advice.State.STEADY, advise(0.99));
        assertEquals(searchedAt, advisor.searchedAt());
        assertEquals(Advice.State.WATCHING, advise(0.6));
    }

    /** While one topology's plan is due, no other moves. */
    @Test
    void withdrawsAPlanThatIsNeverApplied() {
        start(0);
        assertEquals(Advice.State.READY, advise(0.6));
        assertTrue(Stream.generate(() -> advise(0.6)).limit(10).anyMatch(state -> state == Advice.State.FAILED));
    }
}
