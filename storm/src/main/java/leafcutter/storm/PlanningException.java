package leafcutter.storm;

/** Why there is no plan, in words that go into the topology's status. */
class PlanningException extends Exception {
    /** The supervisors that were offered cannot hold it, so more of them might. */
    static final class NoRoom extends PlanningException {
        NoRoom(String reason) {
            super(reason);
        }
    }

    PlanningException(String reason) {
        super(reason.length() > Limits.MAX_REASON_LENGTH ? reason.substring(0, Limits.MAX_REASON_LENGTH) : reason);
    }
}
