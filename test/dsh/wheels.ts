/** What DSH's wheel holds on each platform. */

/** The wheels' names for the platforms, by Node's. */
const NAMES: Record<string, string> = {
  'linux-x64': 'linux-x64',
  'linux-arm64': 'linux-arm64',
  'darwin-x64': 'macos-x64',
  'darwin-arm64': 'macos-arm64',
  'win32-x64': 'win-x64',
}

export interface Wheel {
  /** The whole `dsh`, in the wheel's `runtime` folder. */
  executable: string
  /** Programs in that folder, and where in `node_modules` the unpacked DSH looks for each. */
  programs: { from: string; to: string }[]
  /** The npm package with the sandbox of `bash` calls, where the wheel lacks it. */
  sandbox?: string
}

/** `platform` is Node's, such as `darwin-arm64`. */
export function wheelFor(platform: string): Wheel {
  if (!NAMES[platform]) throw new Error(`there is no wheel for ${platform}`)
  const stem = `deepseek-harness-sdk-runtime-${NAMES[platform]}`
  const ending = platform.startsWith('win32') ? '.exe' : ''
  const ripgrep = { from: `${stem}-rg${ending}`, to: `@vscode/ripgrep-${platform}/bin/rg${ending}` }
  const spawnHelper = { from: `${stem}-spawn-helper`, to: `node-pty/prebuilds/${platform}/spawn-helper` }
  return {
    executable: stem + ending,
    programs: platform.startsWith('darwin') ? [ripgrep, spawnHelper] : [ripgrep],
    sandbox: platform.startsWith('linux') ? `@deepseek-ai/node-addon-system-${platform}` : undefined,
  }
}
