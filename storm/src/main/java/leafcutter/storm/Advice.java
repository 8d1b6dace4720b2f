package leafcutter.storm;

import java.util.stream.Stream;

/**
 * The background thread's last word on a topology.
 *
 * @param basis the workers that it ran in when this was worked out
 * @param gain the share by which the plan lowers the load of the busiest supervisor
 */
record Advice(State state, Layout basis, Layout plan, double gain, String note) {
    enum State {
        /** Nothing is worth changing. */
        STEADY,
        /** The plan gains enough, but the gain has yet to last. */
        WATCHING,
        /** The plan should be applied. */
        READY,
        /** There is no plan, and the note says why. */
        FAILED
    }

    static Advice steady(TopologyView view, String note) {
        return new Advice(State.STEADY, view.layout(), view.layout(), 0, note);
    }

    static Advice failed(TopologyView view, String reason) {
        return new Advice(State.FAILED, view.layout(), view.layout(), 0, reason);
    }

    /** The cluster may have changed since the plan was made. */
    boolean appliesTo(TopologyView view) {
        return state == State.READY && basis.equals(view.layout()) && view.admits(plan);
    }

    /** The workers that the plan stops or starts. */
    Stream<Worker> changes() {
        return Stream.concat(basis.missingFrom(plan).stream(), plan.missingFrom(basis).stream());
    }

    String status(String origin) {
        if (origin.contains(note)) return origin;
        return origin + " " + (state == State.FAILED ? "No plan: " + note + "." : note);
    }
}
