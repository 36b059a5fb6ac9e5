package oracle;

import static oracle.Repeatable.now;

import java.util.*;
import org.apache.hadoop.yarn.api.records.*;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.event.Event;
import org.apache.hadoop.yarn.server.resourcemanager.RMAppManager;
import org.apache.hadoop.yarn.server.resourcemanager.monitor.SchedulingEditPolicy;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.*;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.event.RMAppAttemptContainerFinishedEvent;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.*;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.*;
import org.apache.hadoop.yarn.server.security.ApplicationACLsManager;
import org.apache.hadoop.yarn.util.resource.Resources;

/** Steps the real scheduler through a case, instant by instant, as docs/capacity.md lays down. */
final class Replay {
  /** One attempt at a task. */
  private record Task(Application app, Application.Work work, RMContainer container, int host, long start, long order) {
    long end() {
      return start + work.stage.duration();
    }
  }

  /** With nothing left to come, a run in which no task finishes for this long beyond the longest task is stuck. */
  private static final long PATIENCE = 1_800_000;

  private final Yarn yarn;
  private final Tables tables;
  private final RMAppManager admission;
  private final List<SchedulingEditPolicy> monitors;
  private final List<Application> apps = new ArrayList<>();
  private final Deque<Application> unsubmitted;
  private final Deque<Case.HostChange> changes;
  private final Map<ContainerId, Task> running = new HashMap<>();
  private final TreeSet<Task> ends = new TreeSet<>(Comparator.comparingLong(Task::end).thenComparingLong(Task::order));
  /** The hosts that beat at each offset into the heartbeat interval. */
  private final TreeMap<Long, List<Integer>> hostsByPhase = new TreeMap<>();
  private final TreeSet<Integer> beating = new TreeSet<>();
  private final BitSet down = new BitSet();
  private final long interval;
  private long started;
  private long lastProgress;
  private int live;

  Replay(Yarn yarn, Tables tables) {
    this.yarn = yarn;
    this.tables = tables;
    admission = new RMAppManager(yarn.context, yarn, null, new ApplicationACLsManager(yarn.site), yarn.site);
    monitors = yarn.monitors();
    yarn.input.jobs().forEach(job -> apps.add(new Application(yarn, job, apps.size() + 1)));
    unsubmitted = new ArrayDeque<>(apps);
    changes = new ArrayDeque<>(yarn.input.changes());
    interval = yarn.site.getLong(YarnConfiguration.RM_NM_HEARTBEAT_INTERVAL_MS, 1000);
    for (int host = 0; host < yarn.nodes.size(); host++) {
      hostsByPhase.computeIfAbsent(host * interval / yarn.nodes.size(), phase -> new ArrayList<>()).add(host);
    }
  }

  /** False if the run got stuck. */
  boolean run() {
    Undefined.checkSettings(yarn);
    long longest = apps.stream().flatMap(app -> app.stages.stream()).mapToLong(w -> w.stage.duration()).max().orElse(0);
    for (now = 0; live > 0 || !unsubmitted.isEmpty(); now = nextInstant()) {
      if (unsubmitted.isEmpty() && changes.isEmpty() && now > lastProgress + longest + PATIENCE) {
        break;
      }
      finishTasks();
      changeHosts();
      submitJobs();
      runMonitors();
      heartbeats();
      if (now % Tables.USAGE_INTERVAL == 0) {
        tables.usage();
      }
    }
    apps.forEach(tables::job);
    return live == 0;
  }

  private long nextInstant() {
    long next = nextMultiple(Tables.USAGE_INTERVAL);
    for (SchedulingEditPolicy monitor : monitors) {
      next = Math.min(next, nextMultiple(monitor.getMonitoringInterval()));
    }
    if (anyDemand()) {
      Long phase = hostsByPhase.higherKey(now % interval);
      next = Math.min(next, now - now % interval + (phase != null ? phase : interval));
    }
    next = ends.isEmpty() ? next : Math.min(next, ends.first().end());
    next = changes.isEmpty() ? next : Math.min(next, changes.peek().time());
    return unsubmitted.isEmpty() ? next : Math.min(next, unsubmitted.peek().job.submit());
  }

  private static long nextMultiple(long step) {
    return now - now % step + step;
  }

  /** Without a request or a reservation anywhere, a heartbeat does nothing. */
  private boolean anyDemand() {
    var usage = yarn.getRootQueue().getQueueResourceUsage();
    return !usage.getAllPending().equals(Resources.none()) || !usage.getAllReserved().equals(Resources.none());
  }

  private void finishTasks() {
    while (!ends.isEmpty() && ends.first().end() == now) {
      Task task = ends.first();
      finish(task);
      task.work.finished++;
      lastProgress = now;
      if (!task.work.done()) {
        continue;
      }
      if (task.app.stages.stream().allMatch(Application.Work::done)) {
        if (task.app.master != null) {
          finish(running.get(task.app.masterContainer.getId()));
        }
        task.app.remove();
        live--;
      } else {
        task.app.askForReadyStages();
      }
    }
    yarn.events.clear();
  }

  private void finish(Task task) {
    var status = ContainerStatus.newInstance(task.container.getContainerId(), ContainerState.COMPLETE, "", 0);
    yarn.completedContainer(task.container, status, RMContainerEventType.FINISHED);
    ended(task, "finished");
    beating.add(task.host);
  }

  private void ended(Task task, String outcome) {
    if (!down.get(task.host)) {
      yarn.getNode(task.container.getNodeId()).releaseContainer(task.container.getContainerId(), true);
    }
    running.remove(task.container.getContainerId());
    ends.remove(task);
    task.work.running--;
    tables.task(task.app, task.work.stage, yarn.input.hosts().get(task.host), task.start, outcome);
  }

  private void changeHosts() {
    while (!changes.isEmpty() && changes.peek().time() == now) {
      Case.HostChange change = changes.remove();
      var node = yarn.nodes.get(change.host().index());
      down.set(change.host().index(), !change.up());
      yarn.handle(change.up() ? new NodeAddedSchedulerEvent(node) : new NodeRemovedSchedulerEvent(node));
      reactToKills("lost");
      lastProgress = now;
    }
  }

  private void submitJobs() {
    while (!unsubmitted.isEmpty() && unsubmitted.peek().job.submit() == now) {
      live += unsubmitted.remove().submit(admission) ? 1 : 0;
      lastProgress = now;
    }
  }

  private void runMonitors() {
    for (SchedulingEditPolicy monitor : monitors) {
      if (now % monitor.getMonitoringInterval() == 0) {
        try {
          monitor.editSchedule();
        } catch (ConcurrentModificationException fault) {
          throw new Undefined("a round is abandoned while it takes back what a leaf borrowed on one of two labels");
        } catch (NullPointerException emptyManagedParent) {
          // The round is abandoned. Hadoop's own monitor logs this and goes on.
        }
        tables.round(monitor);
        reactToKills("preempted");
      }
    }
  }

  private void reactToKills(String outcome) {
    for (Application app : collectKills(outcome)) {
      if (app.master != null && app.master.running == 0) {
        app.removeAttempt(RMAppAttemptState.FAILED);
        collectKills("killed");
        app.startAttempt();
      } else {
        app.askForReadyStages();
      }
    }
  }

  /** Delivers the scheduler's pending events, ends the tasks they kill, and returns those tasks' applications. */
  private Set<Application> collectKills(String outcome) {
    Set<Application> hit = new TreeSet<>(Comparator.comparing(app -> app.id));
    for (Event<?> event; (event = yarn.events.poll()) != null; ) {
      if (event instanceof SchedulerEvent order) {
        Undefined.checkKill(yarn, order);
        yarn.handle(order);
      } else if (event instanceof RMAppAttemptContainerFinishedEvent kill) {
        Task task = running.get(kill.getContainerStatus().getContainerId());
        if (task != null) {
          ended(task, outcome);
          hit.add(task.app);
        }
      }
    }
    return hit;
  }

  private void heartbeats() {
    beating.addAll(hostsByPhase.getOrDefault(now % interval, List.of()));
    for (int host : beating) {
      if (!down.get(host) && anyDemand()) {
        yarn.handle(new NodeUpdateSchedulerEvent(yarn.nodes.get(host)));
        startGranted(host);
      }
    }
    beating.clear();
  }

  private void startGranted(int host) {
    Set<Application> granted = new TreeSet<>(Comparator.comparing(app -> app.id));
    List<Application> order = new ArrayList<>();
    for (Event<?> event : yarn.events) {
      if (event.getType() == RMAppAttemptEventType.CONTAINER_ALLOCATED) {
        order.add(apps.get(((RMAppAttemptEvent) event).getApplicationAttemptId().getApplicationId().getId() - 1));
      }
    }
    Map<Application, Iterator<Container>> containers = new HashMap<>();
    for (Application app : order) {
      start(app, containers.computeIfAbsent(app,
          a -> yarn.getApplicationAttempt(a.attempt).pullNewlyAllocatedContainers().iterator()).next(), host);
      granted.add(app);
    }
    granted.forEach(Application::askForReadyStages);
    yarn.events.clear();
  }

  private void start(Application app, Container container, int host) {
    int priority = container.getPriority().getPriority();
    Application.Work work = priority == 0 ? app.master : app.stages.get(priority - 1);
    Task task = new Task(app, work, yarn.getRMContainer(container.getId()), host, now, started++);
    yarn.launched(container);
    running.put(container.getId(), task);
    work.asked--;
    work.running++;
    app.start = app.start < 0 ? now : app.start;
    if (work == app.master) {
      ((RMContainerImpl) task.container).setAMContainer(true);
      app.masterContainer = container;
    } else {
      ends.add(task);
    }
  }
}
