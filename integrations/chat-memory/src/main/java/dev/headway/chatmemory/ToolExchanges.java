package dev.headway.chatmemory;

import java.util.ArrayList;
import java.util.List;

/** Models refuse a tool call without its results, and a result without its call. */
final class ToolExchanges {
  private ToolExchanges() {}

  /**
   * Returns a window that has lost messages, less the rest of each exchange that has lost one.
   *
   * @param underWay whether results may still come for a call at the end
   */
  static <M> List<Numbered<M>> complete(
      Framework<M> framework, List<Numbered<M>> window, boolean underWay) {
    List<Numbered<M>> kept = new ArrayList<>();
    List<Numbered<M>> exchange = new ArrayList<>();
    int unanswered = 0;
    for (Numbered<M> each : window) {
      int results = framework.toolResults(each.message());
      if (results == 0) {
        exchange.clear();
        unanswered = framework.toolCalls(each.message());
      } else if (unanswered <= 0) {
        continue;
      }
      exchange.add(each);
      unanswered -= results;
      if (unanswered <= 0) {
        kept.addAll(exchange);
        exchange.clear();
      }
    }
    if (underWay) {
      kept.addAll(exchange);
    }
    return kept;
  }
}
