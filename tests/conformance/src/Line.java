package oracle;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.TreeSet;

/**
 * The line of a preemption round (docs/capacity.md), in place of Java's heap and sort: an item joins at the back and
 * moves forward past each neighbour that it strictly precedes. Ties and cycles, which Java leaves open, thus have one
 * answer.
 */
@SuppressWarnings("serial")
public final class Line<T> extends PriorityQueue<T> {
  /** Stands in for a sorted set that is filled from a line, in order, under the opposite comparator. */
  public static final class Reversed<T> extends TreeSet<T> {
    public Reversed(Comparator<? super T> opposite) {
      super((newcomer, member) -> -1);
    }
  }

  private final List<T> items = new ArrayList<>();

  public Line(int capacity, Comparator<? super T> order) {
    super(capacity, order);
  }

  public static <T> void sort(List<T> items, Comparator<? super T> order) {
    for (int i = 1; i < items.size(); i++) {
      moveForward(items, i, order);
    }
  }

  private static <T> void moveForward(List<T> items, int from, Comparator<? super T> order) {
    for (int i = from; i > 0 && order.compare(items.get(i), items.get(i - 1)) < 0; i--) {
      Collections.swap(items, i, i - 1);
    }
  }

  @Override
  public boolean offer(T item) {
    items.add(item);
    moveForward(items, items.size() - 1, comparator());
    return true;
  }

  @Override
  public T peek() {
    return items.isEmpty() ? null : items.get(0);
  }

  @Override
  public T poll() {
    return items.isEmpty() ? null : items.remove(0);
  }

  @Override
  public int size() {
    return items.size();
  }

  @Override
  public Iterator<T> iterator() {
    return items.iterator();
  }
}
