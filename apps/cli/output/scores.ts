import { isGraded } from "../../../libs/domain/record.ts";
import { VerdictKind } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";

const percent = (part: number, whole: number): number | undefined => (whole > 0 ? (100 * part) / whole : undefined);
const shown = (value: number | undefined): string => value?.toFixed(1) ?? "n/a";

/** "Incorrect" is the positive class. It includes abstentions, as accuracy does, but not ungraded replies. */
export class Scores {
  #caught = 0;
  #falseAlarms = 0;
  #missed = 0;
  #ungraded = 0;
  count = 0;

  add(kind: VerdictKind, correct: boolean): void {
    const flagged = kind === VerdictKind.INCORRECT || kind === VerdictKind.ABSTAINED;
    this.count++;
    if (!isGraded(kind)) this.#ungraded++;
    if (flagged && correct) this.#falseAlarms++;
    else if (flagged) this.#caught++;
    else if (!correct) this.#missed++;
  }

  get precision(): number | undefined {
    return percent(this.#caught, this.#caught + this.#falseAlarms);
  }

  get recall(): number | undefined {
    return percent(this.#caught, this.#caught + this.#missed);
  }

  get f1(): number | undefined {
    return percent(2 * this.#caught, 2 * this.#caught + this.#falseAlarms + this.#missed);
  }

  toString(): string {
    return (
      `Finding errors in ${this.count} labelled replies: precision ${shown(this.precision)}, ` +
      `recall ${shown(this.recall)}, F1 ${shown(this.f1)} ` +
      `(false alarms: ${this.#falseAlarms}, missed: ${this.#missed}, ungraded: ${this.#ungraded}).`
    );
  }
}

/** For multiple-choice replies that are labelled with the letter that they chose. */
export class LetterScores {
  #right = 0;
  #wrong = 0;
  count = 0;

  add(choice: string, chosen: string): void {
    this.count++;
    if (choice === chosen.toUpperCase()) this.#right++;
    else if (choice) this.#wrong++;
  }

  toString(): string {
    const share = (part: number): string => `${shown(percent(part, this.count))}%`;
    const unread = this.count - this.#right - this.#wrong;
    return `Reading ${this.count} labelled letters: ${share(this.#right)} right, ${share(this.#wrong)} wrong, ${share(unread)} not read.`;
  }
}
