export const GAP_REASONS = [
  'not-a-repository',
  'no-git',
  /** `detail` is the oldest version that works. */
  'old-git',
  /** The setting. */
  'off',
  /** With `limit`. */
  'too-many-files',
  /** `detail` names the files, and `limit` is in bytes. */
  'file-too-large',
  /** `limit` is in bytes. */
  'disk-limit',
  /** The disk that holds DSH's home has less than `limit` bytes free. */
  'disk-full',
  /** The executor would have had to wait for more than `limit` seconds. */
  'too-slow',
  /** The work began before Great Plan kept checkpoints, or some was done while it was not loaded. */
  'not-taken',
  /** The user cleared them in Settings. */
  'cleared',
  /** They were those of one of the oldest finished runs when the stores reached their limit. */
  'dropped',
  /** Some were damaged on disk. */
  'damaged',
  /** The last one cannot be taken until the folder that `detail` names is back. */
  'folder-away',
  /** `detail` says how. */
  'failed',
] as const

/** Why there are no checkpoints. */
export interface CheckpointGap {
  reason: (typeof GAP_REASONS)[number]
  detail?: string
  limit?: number
}
