package leafcutter.storm;

import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.storm.utils.Time;

/** Decides, for one topology, whether a plan is worth the restarts that it costs. */
final class Advisor {
    /** A topology that uses less of its busiest supervisor than this is held back by nothing that a move mends. */
    static final double BUSY = 0.7;
    /** Placer applies a plan in the next round or never, as when another topology keeps taking its slots. */
    private static final int MOST_OFFERS = 5;
    /** The pause after a fruitless search doubles so many times. */
    private static final int MOST_DOUBLINGS = 4;

    /** For so many cool-downs, going back to a supervisor that a move has left needs this gain. */
    private static final int COOL_DOWNS_AWAY = 6;
    private static final double GAIN_TO_RETURN = 0.5;

    private record Candidate(Layout basis, Layout plan, long since) {}

    private final Settings settings;
    private final Solver solver;
    private Candidate candidate;
    private Candidate lastOffered;
    private final Map<String, Long> leftAt = new HashMap<>();
    private int offers;
    private String fault;
    /** What there was to gain at most when a search last came to nothing, or null if none has for these workers. */
    private Double fruitlessAt;
    private int fruitlessSearches;
    private long searchedAt = Long.MIN_VALUE;

    Advisor(Settings settings, Solver solver) {
        this.settings = settings;
        this.solver = solver;
    }

    long searchedAt() {
        return searchedAt;
    }

    void startOver() {
        candidate = null;
    }

    /** Another topology is moving to or from these supervisors, so a plan that rests on them must last anew. */
    void startOverIfOn(Predicate<String> touched) {
        if (candidate != null && Stream.of(candidate.basis(), candidate.plan())
                .flatMap(layout -> layout.supervisors().stream()).anyMatch(touched)) startOver();
    }

    Advice place(Forecast forecast) {
        TopologyView view = forecast.view();
        boolean hasRoom = view.declared().binding() ? Shortlist.couldHold(view) : view.workers() > 0;
        if (!hasRoom) return Advice.steady(view, "");
        try {
            Layout plan = solver.placeExecutors(forecast);
            return new Advice(Advice.State.READY, view.layout(), plan, 0, "");
        } catch (PlanningException refusal) {
            return Advice.failed(view, refusal.getMessage());
        }
    }

    Advice improve(Forecast forecast, Duration unchangedFor, boolean maySearch) {
        TopologyView view = forecast.view();
        noteDepartures(view.layout());
        String obstacle = obstacle(forecast, unchangedFor);
        if (obstacle != null) {
            candidate = null;
            fruitlessAt = null;
            return Advice.steady(view, obstacle);
        }
        // The same plan must keep its gain under new measurements: a fresh plan would fit each round's noise.
        if (candidate != null && !holds(candidate, forecast)) {
            // A plan that others have taken the room of says nothing of what there is to gain.
            if (candidate.basis().equals(view.layout()) && view.admits(candidate.plan())) cameToNothing(forecast);
            candidate = null;
        }
        if (candidate == null && !mightGain(forecast)) fault = null;
        else if (candidate == null && maySearch && !wouldSearchInVain(forecast)) search(forecast);
        if (fault != null) return Advice.failed(view, fault);
        if (candidate == null) return Advice.steady(view, "No move is worth a restart." + forecast.caveat());

        boolean lasted = hasLasted(candidate.since());
        if (lasted && !settings.adviseOnly() && ++offers > MOST_OFFERS) {
            startOver();
            return Advice.failed(view, "the last plan did not fit the cluster");
        }
        if (lasted) lastOffered = candidate;
        double gain = forecast.gain(candidate.plan());
        String note = String.format(Locale.ROOT, "Restarting %d of %d workers would gain %.0f%%%s%s",
                view.layout().missingFrom(candidate.plan()).size(), view.layout().size(), 100 * gain,
                lasted ? "." : ", if that lasts.", forecast.caveat());
        return new Advice(
                lasted ? Advice.State.READY : Advice.State.WATCHING, view.layout(), candidate.plan(), gain, note);
    }

    private void noteDepartures(Layout now) {
        long time = Time.nanoTime();
        if (lastOffered != null && lastOffered.plan().equals(now)) {
            lastOffered.basis().supervisors().forEach(supervisor -> leftAt.put(supervisor, time));
            lastOffered = null;
        }
        leftAt.keySet().removeAll(now.supervisors());
        leftAt.values().removeIf(since -> time - since >= COOL_DOWNS_AWAY * settings.coolDown().toNanos());
    }

    private String obstacle(Forecast forecast, Duration unchangedFor) {
        if (forecast.view().workers() == 0) return "";
        if (forecast.workload().obstacle() != null) return forecast.workload().obstacle();
        boolean cooling = !settings.adviseOnly() && unchangedFor.compareTo(settings.coolDown()) < 0;
        return cooling ? "Cooling down since its workers last changed." : null;
    }

    private boolean holds(Candidate held, Forecast forecast) {
        TopologyView view = forecast.view();
        return held.basis().equals(view.layout()) && view.admits(held.plan()) && isWorthwhile(held.plan(), forecast);
    }

    /** Spares the solver when no plan could be worthwhile. */
    private boolean mightGain(Forecast forecast) {
        TopologyView view = forecast.view();
        boolean couldSpread = view.layout().supervisors().size() < Math.min(view.workers(), view.rooms().size());
        return (couldSpread || forecast.peak(view.layout()) >= BUSY) && forecast.greatestGain() >= settings.threshold();
    }

    /** Large executors can keep the ideal out of reach for good, which would cost a search in every round. */
    private boolean wouldSearchInVain(Forecast forecast) {
        if (fruitlessAt == null) return false;
        long pause = settings.sustain().toNanos() << Math.min(fruitlessSearches - 1, MOST_DOUBLINGS);
        return Time.nanoTime() - searchedAt < pause && forecast.greatestGain() < fruitlessAt + settings.threshold();
    }

    private void cameToNothing(Forecast forecast) {
        fruitlessSearches = fruitlessAt == null ? 1 : fruitlessSearches + 1;
        fruitlessAt = forecast.greatestGain();
    }

    private boolean hasLasted(long since) {
        return Time.nanoTime() - since >= settings.sustain().toNanos();
    }

    private boolean isWorthwhile(Layout plan, Forecast forecast) {
        Layout current = forecast.view().layout();
        boolean takesUpSupervisor = plan.supervisors().size() > current.supervisors().size();
        boolean returns = plan.supervisors().stream().anyMatch(leftAt::containsKey);
        double least = Math.max(settings.threshold(), returns ? GAIN_TO_RETURN : 0);
        return forecast.gain(plan) >= least && (takesUpSupervisor || forecast.peak(current) >= BUSY);
    }

    /** Its workers fit as they are, so when regrouped executors do not, whole workers may still move. */
    private Layout regrouped(Forecast forecast) throws PlanningException {
        try {
            return solver.placeExecutors(forecast);
        } catch (PlanningException.NoRoom full) {
            return forecast.view().layout();
        }
    }

    /** Whole workers move if that restarts no more of them, and leaves nothing that would be worth another move. */
    private Layout bestPlan(Forecast forecast) throws PlanningException {
        Layout current = forecast.view().layout();
        Layout best = regrouped(forecast);
        Layout gentle = solver.placeWorkers(forecast).orElse(current);
        boolean gentleWillDo = isWorthwhile(gentle, forecast)
                && current.missingFrom(gentle).size() <= current.missingFrom(best).size()
                && 1 - forecast.peak(best) / forecast.peak(gentle) < settings.threshold();
        return gentleWillDo || forecast.gain(gentle) > forecast.gain(best) ? gentle : best;
    }

    private void search(Forecast forecast) {
        offers = 0;
        Layout current = forecast.view().layout();
        try {
            Layout plan = bestPlan(forecast.without(leftAt.keySet()));
            boolean mayReturn = !leftAt.isEmpty() && forecast.greatestGain() >= GAIN_TO_RETURN;
            if (mayReturn && !isWorthwhile(plan, forecast)) plan = bestPlan(forecast);
            if (isWorthwhile(plan, forecast)) candidate = new Candidate(current, plan, Time.nanoTime());
            fault = null;
        } catch (PlanningException refusal) {
            fault = refusal.getMessage();
        }
        if (candidate == null && fault == null) cameToNothing(forecast);
        searchedAt = Time.nanoTime();
    }
}
