package io.skewscope.core.stage;

/** How a stage's work fills its slots, for the price of a finding and for the extension alike. */
public final class SlotTime {
  /** A gain must be more than this share of its stage to be worth acting on. */
  public static final double SHARE_THAT_MATTERS = 0.1;

  private SlotTime() {}

  /** The last piece of work seldom ends with the others: on average half of one is left over. */
  public static long leftOver(long piece, int slots) {
    return piece * (slots - 1) / slots / 2;
  }
}
