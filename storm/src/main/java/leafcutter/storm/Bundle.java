package leafcutter.storm;

import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.scheduler.ExecutorDetails;

/** Executors that are placed as one task of the solver, and stay in one worker. */
record Bundle(List<ExecutorDetails> executors, Need need, Talk talk) {
    static Bundle of(Collection<ExecutorDetails> executors, Forecast forecast) {
        return new Bundle(
                executors.stream().sorted(TopologyView.BY_TASK).toList(),
                forecast.need(executors),
                Talk.sum(executors.stream().map(forecast.workload().talk()::get).toList()));
    }

    double cores() {
        return need.cores();
    }

    String id() {
        return String.valueOf(executors.get(0).getStartTask());
    }

    static List<Bundle> ofWorkers(Forecast forecast) {
        return sorted(forecast.view().layout().workers().stream().map(Worker::executors).toList(), forecast);
    }

    /**
     * Most executors are a bundle of their own. But Storm's shuffle sends to receivers in the sender's worker, so a
     * receiver's work stays behind if it moves alone. Such senders and receivers are bundled.
     */
    static List<Bundle> ofExecutors(Forecast forecast) {
        TopologyView view = forecast.view();
        Map<String, String> chains = localChains(view);
        List<? extends Collection<ExecutorDetails>> pools = view.needsPlacing()
                ? List.of(view.movable())
                : view.layout().workers().stream().map(Worker::executors).toList();
        List<List<ExecutorDetails>> bundles = new ArrayList<>();
        for (Collection<ExecutorDetails> pool : pools) {
            pool.stream().sorted(TopologyView.BY_TASK)
                    .collect(groupingBy(executor -> chains.get(view.component(executor))))
                    .values()
                    .forEach(chain -> bundles.addAll(deal(chain, view)));
        }
        return sorted(bundles.stream()
                .flatMap(bundle -> canStayTogether(bundle, view) ? Stream.of(bundle) : bundle.stream().map(List::of))
                .toList(), forecast);
    }

    private static boolean canStayTogether(List<ExecutorDetails> executors, TopologyView view) {
        return executors.size() == 1 || view.rooms().keySet().stream()
                .anyMatch(supervisor -> view.fits(supervisor, List.of(new Worker(supervisor, Set.copyOf(executors)))));
    }

    /** Names each component's chain: the components that local streams join. */
    private static Map<String, String> localChains(TopologyView view) {
        Map<String, List<GlobalStreamId>> local = view.localInputs();
        Map<String, String> chains = new HashMap<>();
        local.keySet().forEach(component -> chains.put(component, component));
        local.forEach((receiver, streams) -> streams.forEach(stream -> {
            String joined = chains.get(receiver);
            String into = chains.get(stream.get_componentId());
            chains.replaceAll((component, chain) -> chain.equals(joined) ? into : chain);
        }));
        return chains;
    }

    /** As many bundles as can each have an executor of every component. */
    private static List<List<ExecutorDetails>> deal(List<ExecutorDetails> chain, TopologyView view) {
        Collection<List<ExecutorDetails>> components = chain.stream().collect(groupingBy(view::component)).values();
        int count = components.stream().mapToInt(List::size).min().orElseThrow();
        List<List<ExecutorDetails>> bundles = new ArrayList<>();
        for (int i = 0; i < count; i++) bundles.add(new ArrayList<>());
        for (List<ExecutorDetails> component : components) {
            for (int i = 0; i < component.size(); i++) bundles.get(i % count).add(component.get(i));
        }
        return bundles;
    }

    private static List<Bundle> sorted(List<? extends Collection<ExecutorDetails>> groups, Forecast forecast) {
        return groups.stream()
                .map(group -> of(group, forecast))
                .sorted(Comparator.comparing(bundle -> bundle.executors().get(0), TopologyView.BY_TASK))
                .toList();
    }
}
