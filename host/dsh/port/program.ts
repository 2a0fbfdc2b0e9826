export interface ProgramOrder {
  /** The program and its arguments. No shell reads them. */
  argv: string[]
  directory: string
  /** Besides the temporary folder, this is the only one that it can write to. */
  writable: string
  /** Where DSH has no sandbox that works, the program runs without one. Otherwise it is refused there. */
  mayRunUnconfined: boolean
  /** Variables that are added to DSH's own, or with `undefined` removed from them. */
  env: Record<string, string | undefined>
  input?: Buffer
  timeoutMs: number
}

export interface ProgramResult {
  /** Null if it was killed. */
  exitCode: number | null
  stdout: Buffer
  stderr: string
}

/** Runs a program in DSH's sandbox, whatever any session is allowed. Nothing that it started outlives it. */
export type RunConfined = (order: ProgramOrder) => Promise<ProgramResult>
