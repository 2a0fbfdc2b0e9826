/** The end of one of a command's streams. */
export interface Printed {
  text: string
  truncated: boolean
}

export interface ShellResult {
  /** Null if it was killed. */
  exitCode: number | null
  timedOut: boolean
  aborted: boolean
  /** The sandbox refused it something. */
  denied: boolean
  stdout: Printed
  stderr: Printed
}
