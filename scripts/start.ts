import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { demoScript, makeRepository } from '../test/dsh/demo.ts'
import { Dsh } from '../test/dsh/dsh.ts'
import { pack } from '../test/dsh/install.ts'
import { DSH_VERSION } from '../test/dsh/release.ts'

const realModel = Boolean(process.env.DEEPSEEK_API_KEY?.trim())
const dsh = new Dsh({ greatPlan: false, instruments: false, plugins: [await pack()], realModel, script: demoScript })

let stopping = false
async function stop(exitCode: number): Promise<void> {
  if (stopping) return
  stopping = true
  await dsh.dispose()
  console.log('\nStopped. The scratch home and the sample workspace are deleted.')
  process.exit(exitCode)
}

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => void stop(0))

try {
  console.log('Installing Great Plan into a scratch DSH home…')
  await dsh.install()
  console.log(`Starting DSH ${DSH_VERSION}…`)
  await dsh.start()
  const workspace = await dsh.workspace('greeter')
  makeRepository(workspace.path)
  console.log(`
  Open       ${dsh.url}
  Type       /plan add a --shout flag    (or: /plan 添加 --shout 选项)
  Then       click "Execution options" on the plan's card
  After      in the Plan tab, click "Review changes", and "Commit…" for a commit of each phase
  See them   git -C "${workspace.path}" log --stat

  Model      ${
    realModel
      ? 'DeepSeek, with your DEEPSEEK_API_KEY'
      : 'DEMO: a script, whose plan of three phases really runs. Set DEEPSEEK_API_KEY for the real model.'
  }
  Workspace  ${workspace.path}

Enter restarts DSH, to try Resume the run. Ctrl-C stops it and deletes this workspace. Your own DSH home is not touched.`)
  const lines = createInterface({ input: process.stdin, terminal: false })
  const entered = (): Promise<true> => once(lines, 'line').then(() => true)
  while (await Promise.race([dsh.exited, entered()])) {
    await dsh.restart()
    console.log(`Restarted. Open ${dsh.url}`)
  }
  throw new Error(`DSH exited:\n${dsh.output}`)
} catch (error) {
  // Ctrl-C reaches the child processes too, and they may end before our own handler has run.
  await new Promise(resolve => setTimeout(resolve, 50))
  if (!stopping) console.error((error as Error).message)
  await stop(1)
}
