/**
 * DSH's file service, held to a session's directory. Paths may be absolute or start there, and links are followed.
 * Each failure is one of the `file-…` refusals.
 */
export interface Files {
  /** `path` in the result is from the directory. */
  read(path: string, maxBytes: number): Promise<{ path: string; text: string }>
  /** Within the session's permission. Missing folders are made. */
  write(path: string, text: string, overwrite: boolean): Promise<{ path: string }>
}
