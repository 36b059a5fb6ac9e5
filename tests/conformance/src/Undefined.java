package oracle;

import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.fica.FiCaSchedulerApp;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.ContainerPreemptEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.SchedulerEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.SchedulerEventType;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.policy.FairOrderingPolicy;

/** The run has met a fault of Hadoop's that Headroom does not copy (docs/capacity.md), so it has no right answer. */
@SuppressWarnings("serial")
final class Undefined extends RuntimeException {
  Undefined(String reason) {
    super(reason);
  }

  static void checkSettings(Yarn yarn) {
    if (yarn.getConfiguration().getEnableUserMetrics()) {
      throw new Undefined("user metrics are on, which changes when user limits are worked out");
    }
  }

  /** For an attempt without a master that has just asked. */
  static void checkUnmanaged(FiCaSchedulerApp attempt) {
    if (attempt.getCSLeafQueue().getOrderingPolicy() instanceof FairOrderingPolicy<FiCaSchedulerApp> order
        && order.getSizeBasedWeight() && !order.getSchedulableEntities().contains(attempt)) {
      throw new Undefined("under size-based weight, a job without a master asks before it is active");
    }
  }

  /** For an event that the scheduler is about to handle. */
  static void checkKill(Yarn yarn, SchedulerEvent event) {
    if (event.getType() == SchedulerEventType.MARK_CONTAINER_FOR_KILLABLE) {
      RMContainer victim = ((ContainerPreemptEvent) event).getContainer();
      RMContainer running = yarn.getRMContainer(victim.getContainerId());
      if (running != null && running != victim) {
        throw new Undefined("the kill of a borrowed container goes to the reservation that it came from");
      }
    }
  }
}
