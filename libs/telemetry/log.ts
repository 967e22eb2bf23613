type Write = (fields: object, message: string) => void;

/** The part of pino's logger that services use. */
export interface Log {
  info: Write;
  warn: Write;
  error: Write;
}

export const silentLog: Log = { info: () => {}, warn: () => {}, error: () => {} };
