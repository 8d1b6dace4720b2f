package leafcutter.storm;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.storm.scheduler.ExecutorDetails;
import org.apache.storm.utils.Utils;

/** Plans in the background and in real time, with agents that report through the server and see no processes. */
final class ModelCluster extends SchedulingState {
    final Map<String, Double> background = new HashMap<>();
    final Poll poll = new Poll(this::round, this::toString, Duration.ofMillis(20));
    /** How often the background thread has measured a running topology. */
    final AtomicInteger readings = new AtomicInteger();
    /** What an executor really uses, and what Storm's figures say that it does. */
    double realCores = 0.3;
    volatile double reportedCores = 0.3;
    volatile double tuplesEach = 1;

    private final Agents agents = new Agents();

    ModelCluster(Path folder) throws IOException {
        super(folder);
        conf.putAll(Map.of(Settings.SUSTAIN, 0.3, Settings.COOL_DOWN, 0.3));
    }

    void round() {
        for (String id : supervisors.keySet()) {
            int executors = topologies.keySet().stream().mapToInt(topology -> executorsOn(topology, id)).sum();
            agents.report(id, background.getOrDefault(id, 0.0) + realCores * executors);
        }
        schedule(state());
    }

    Layout placed(String id) throws Exception {
        poll.until(id + " is placed", () -> status(id).startsWith("Placed"));
        return layout(id);
    }

    @Override
    Meter.Reading read(TopologyView view) {
        if (view.layout().size() == 0) return Meter.Reading.none("Measuring.");
        readings.incrementAndGet();
        Map<ExecutorDetails, Meter.Rates> rates = new HashMap<>();
        var stream = Utils.getGlobalStreamId("read", "default");
        Meter.Rates each = new Meter.Rates(Map.of(stream, tuplesEach), Map.of(), reportedCores);
        view.executors().keySet().forEach(executor -> rates.put(executor, each));
        return new Meter.Reading(rates, null);
    }

    @Override
    LeafcutterClient client(Settings settings) {
        return new LeafcutterClient(settings);
    }

    @Override
    Executor planningThread() {
        return Planner.background();
    }
}
