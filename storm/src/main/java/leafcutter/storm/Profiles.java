package leafcutter.storm;

import static java.util.stream.Collectors.toMap;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.scheduler.ExecutorDetails;

/** Works out workloads, and remembers each topology's by name so that its next submission starts well. */
final class Profiles {
    /** Each component's totals when the topology was at its busiest. */
    private record Profile(String topologyId, double tuples, Map<String, Need> needs, Map<String, Meter.Rates> rates) {}

    private final Map<String, Profile> byName = new LinkedHashMap<>(16, 0.75f, true) {
        @Override
        protected boolean removeEldestEntry(Map.Entry<String, Profile> eldest) {
            return size() > Limits.MAX_PROFILES;
        }
    };

    /** @param needs null unless the measurement is complete */
    Workload workload(Measurement measurement, Map<ExecutorDetails, Need> needs) {
        TopologyView view = measurement.view();
        Profile known = byName.get(view.name());
        String obstacle = measurement.reading().obstacle();
        if (!measurement.isComplete()) {
            boolean fits = known != null && known.needs().keySet().containsAll(view.componentSizes().keySet());
            return fits ? remembered(view, known, obstacle) : declared(view, obstacle);
        }
        Map<ExecutorDetails, Meter.Rates> rates = measurement.reading().rates();
        if (known == null || !known.topologyId().equals(view.id()) || measurement.tuples() > known.tuples()) {
            byName.put(view.name(), new Profile(view.id(), measurement.tuples(),
                    needs.keySet().stream().collect(toMap(view::component, needs::get, Need::plus)),
                    rates.keySet().stream().collect(toMap(view::component, rates::get, Meter.Rates::plus))));
        }
        return new Workload(view, needs, measurement.talk(), true, obstacle);
    }

    private static Workload remembered(TopologyView view, Profile profile, String obstacle) {
        Map<String, Long> sizes = view.componentSizes();
        Map<ExecutorDetails, Need> needs = new HashMap<>();
        Map<ExecutorDetails, Meter.Rates> rates = new HashMap<>();
        for (ExecutorDetails executor : view.executors().keySet()) {
            String component = view.component(executor);
            needs.put(executor, profile.needs().get(component).over(sizes.get(component)));
            rates.put(executor, profile.rates().get(component).over(sizes.get(component)));
        }
        return new Workload(view, needs, Talk.of(view, rates), false, obstacle);
    }

    /** Before anything is counted, every executor is taken to get a tuple a second from each stream that it reads. */
    private static Workload declared(TopologyView view, String obstacle) {
        Map<String, Map<GlobalStreamId, Double>> sent = new HashMap<>();
        Map<String, Map<GlobalStreamId, Double>> received = new HashMap<>();
        view.wiring().inputs().forEach((bolt, inputs) -> inputs.forEach(input -> {
            sent.computeIfAbsent(input.stream().get_componentId(), key -> new HashMap<>()).put(input.stream(), 1.0);
            received.computeIfAbsent(bolt, key -> new HashMap<>()).put(input.stream(), 1.0);
        }));
        Map<ExecutorDetails, Need> needs = new HashMap<>();
        Map<ExecutorDetails, Meter.Rates> rates = new HashMap<>();
        view.executors().forEach((executor, its) -> {
            Map<String, Double> declared = view.declared().needs(List.of(executor));
            double cores = Math.max(declared.getOrDefault(Declarations.CPU, 0.0) / 100, its.idleCores());
            needs.put(executor, new Need(cores, 0, declared.getOrDefault(Declarations.MEMORY, 0.0), 0));
            rates.put(executor, new Meter.Rates(
                    received.getOrDefault(its.component(), Map.of()), sent.getOrDefault(its.component(), Map.of()), 0));
        });
        return new Workload(view, needs, Talk.of(view, rates), false, obstacle);
    }
}
