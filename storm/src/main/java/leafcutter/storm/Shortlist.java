package leafcutter.storm;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/** The supervisors that the solver may choose from. Each that is used needs a worker, so they are few. */
final class Shortlist {
    private Shortlist() {}

    /** False if even all its supervisors together have too little. */
    static boolean couldHold(TopologyView view) {
        return view.workers() > 0 && view.shortOf(view.declared().needs(view.movable()), view.rooms().keySet()).isEmpty();
    }

    /**
     * The best {@code count}, and more if the topology declares more than they have.
     *
     * @param loyalty the share by which a supervisor must be better than one that is in use
     */
    static List<String> of(Forecast forecast, int count, double loyalty) {
        TopologyView view = forecast.view();
        Set<String> inUse = view.layout().supervisors();
        List<Map<String, Double>> kinds =
                view.movable().stream().map(executor -> view.declared().needs(List.of(executor))).distinct().toList();
        List<String> ranked = ranked(view, supervisor ->
                kinds.stream().noneMatch(needs -> view.shortOf(needs, List.of(supervisor)).isEmpty())
                        ? 0
                        : (inUse.contains(supervisor) ? 1 + loyalty : 1) / forecast.typicalLoad(supervisor));
        List<String> chosen = new ArrayList<>(ranked.subList(0, Math.min(count, ranked.size())));
        Map<String, Double> needs = view.declared().needs(view.movable());
        List<String> lacking = view.shortOf(needs, chosen);
        if (!lacking.isEmpty() && !view.declared().binding()) {
            String resource = lacking.get(0);
            return ranked(view, supervisor -> view.limit(supervisor, resource)).subList(0, chosen.size());
        }
        for (String supervisor : ranked.subList(chosen.size(), ranked.size())) {
            if (lacking.stream().noneMatch(resource -> view.limit(supervisor, resource) > 0)) continue;
            chosen.add(supervisor);
            lacking = view.shortOf(needs, chosen);
        }
        return chosen;
    }

    private static List<String> ranked(TopologyView view, ToDoubleFunction<String> merit) {
        record Rank(String supervisor, double merit, int slots) {}
        return view.rooms().entrySet().stream()
                .map(room -> new Rank(room.getKey(), merit.applyAsDouble(room.getKey()), room.getValue().slots()))
                .sorted(Comparator.comparingDouble(Rank::merit).thenComparingInt(Rank::slots).reversed())
                .map(Rank::supervisor)
                .toList();
    }
}
