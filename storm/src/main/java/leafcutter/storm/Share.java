package leafcutter.storm;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.storm.scheduler.ExecutorDetails;

/** One supervisor's bundles, and how they are grouped into workers. */
final class Share {
    private static final Comparator<Bundle> BY_CORES = Comparator.comparingDouble(Bundle::cores);

    private final Forecast forecast;
    private final String supervisor;
    private final Room room;
    private final List<Bundle> bundles;
    /** Running workers whose executors all stay, smallest first. */
    private final List<List<Bundle>> kept = new ArrayList<>();
    private final List<Bundle> loose = new ArrayList<>();
    private int workers;

    Share(Forecast forecast, String supervisor, List<Bundle> bundles) {
        this.forecast = forecast;
        this.supervisor = supervisor;
        this.bundles = new ArrayList<>(bundles);
        room = forecast.view().rooms().get(supervisor);
    }

    int mostWorkers() {
        return Math.min(room.slots(), bundles.size());
    }

    boolean hasBundleToSpare() {
        return bundles.size() > room.slots();
    }

    Bundle lightest() {
        return Collections.min(bundles, BY_CORES);
    }

    boolean canOpenWorkerFor(Bundle bundle) {
        List<ExecutorDetails> all = new ArrayList<>(executors(bundles));
        all.addAll(bundle.executors());
        TopologyView view = forecast.view();
        return bundles.size() < room.slots() && view.shortOf(view.declared().needs(all), List.of(supervisor)).isEmpty();
    }

    double loadWith(Bundle bundle) {
        return forecast.offer(supervisor).load(bundles.stream().map(Bundle::need).reduce(bundle.need(), Need::plus));
    }

    void give(Bundle bundle, Share taker) {
        bundles.remove(bundle);
        taker.bundles.add(bundle);
    }

    void keepRunningWorkers() {
        loose.addAll(bundles);
        for (Worker worker : forecast.view().layout().on(supervisor)) {
            List<Bundle> inside = loose.stream().filter(b -> worker.executors().containsAll(b.executors())).toList();
            if (executors(inside).size() < worker.executors().size()) continue;
            kept.add(inside);
            loose.removeAll(inside);
        }
        kept.sort(Comparator.comparingInt(List::size));
        workers = Math.min(kept.size() + (loose.isEmpty() ? 0 : 1), mostWorkers());
    }

    int workers() {
        return workers;
    }

    void addWorkers(int count) {
        workers += count;
    }

    boolean isUntouched() {
        return loose.isEmpty() && workers == kept.size();
    }

    double coresPerWorker() {
        return cores() / workers;
    }

    List<Worker> toWorkers() {
        while (kept.size() + (loose.isEmpty() ? 0 : 1) > workers) loose.addAll(kept.remove(0));
        while (kept.size() + loose.size() < workers) loose.addAll(kept.remove(kept.size() - 1));
        List<List<Bundle>> groups = new ArrayList<>(kept);
        for (int left = workers - kept.size(); left > 0; left--) {
            groups.add(takeTalkers((loose.size() + left - 1) / left));
        }
        if (!groups.stream().allMatch(this::mayShareWorker)) groups = regrouped(groups);
        return groups.stream().map(group -> new Worker(supervisor, executors(group))).toList();
    }

    /** Keeps the groups that are allowed and fits the rest in, unless starting afresh is the only way into the slots. */
    private List<List<Bundle>> regrouped(List<List<Bundle>> groups) {
        List<List<Bundle>> allowed = groups.stream().filter(this::mayShareWorker).toList();
        List<List<Bundle>> mended = new ArrayList<>(allowed);
        mended.addAll(firstFit(groups.stream().filter(group -> !mayShareWorker(group)).flatMap(List::stream).toList()));
        return mended.size() <= room.slots() ? mended : firstFit(bundles);
    }

    private List<List<Bundle>> firstFit(List<Bundle> some) {
        Declarations declared = forecast.view().declared();
        Comparator<Bundle> byMemory =
                Comparator.comparing(bundle -> declared.needs(bundle.executors()).getOrDefault(Declarations.MEMORY, 0.0));
        List<List<Bundle>> groups = new ArrayList<>();
        for (Bundle bundle : some.stream().sorted(byMemory.reversed()).toList()) {
            groups.stream()
                    .filter(group -> mayShareWorker(Stream.concat(group.stream(), Stream.of(bundle)).toList()))
                    .findFirst()
                    .ifPresentOrElse(group -> group.add(bundle), () -> groups.add(new ArrayList<>(List.of(bundle))));
        }
        return groups;
    }

    private boolean mayShareWorker(List<Bundle> group) {
        return forecast.view().declared().brokenByWorker(executors(group)).isEmpty();
    }

    /** Starts from the heaviest bundle and adds the one that talks most with those taken, until there are enough. */
    private List<Bundle> takeTalkers(int count) {
        List<Bundle> group = new ArrayList<>();
        Map<String, Double> talk = new HashMap<>();
        while (group.size() < count) {
            Bundle next = Collections.max(loose,
                    Comparator.<Bundle>comparingDouble(b -> talk.getOrDefault(b.id(), 0.0)).thenComparing(BY_CORES));
            loose.removeIf(bundle -> bundle == next);
            group.add(next);
            loose.forEach(bundle -> talk.merge(bundle.id(), bundle.talk().with(next.talk()), Double::sum));
        }
        return group;
    }

    private double cores() {
        return bundles.stream().mapToDouble(Bundle::cores).sum();
    }

    private static Set<ExecutorDetails> executors(List<Bundle> group) {
        Set<ExecutorDetails> executors = new HashSet<>();
        group.forEach(bundle -> executors.addAll(bundle.executors()));
        return executors;
    }
}
