export interface ShellOrder {
  timeoutMs: number
  signal: AbortSignal
  /** Variables that are added to DSH's own. */
  env: Record<string, string>
  /** A folder in which the command's programs are looked for first. The shell and its sandbox never come from there. */
  programs?: string
  /** These two take the place of the session's own, for a command that is run on behalf of a session yet to be made. */
  directory?: string
  sandbox?: string
}

/** One of a command's streams. */
export interface Printed {
  text: string
  /** DSH kept only its end, which by default it does above 64 MB. */
  truncated: boolean
}

export interface ShellResult {
  /** Null if it was killed. */
  exitCode: number | null
  timedOut: boolean
  aborted: boolean
  /** The sandbox refused it something. */
  denied: boolean
  /** Of a command with several lines: the one, counted from 1, on which the statement that failed begins, if known. */
  failedLine?: number
  stdout: Printed
  stderr: Printed
}
