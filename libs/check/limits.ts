/** The longest reply that can be checked. The command refuses a longer one itself, so that it can name the line. */
export const MAX_CHECKED_CHARS: number = 100_000;
