import { setImmediate as tick } from 'node:timers/promises'
import { SimulatedHost } from './simulated-host.ts'

/** Boots hosts on one disk, and decides which of their waits ends next. */
export function scheduler(disk) {
  let waiting = []
  const resume = async (index, fail) => {
    const [next] = waiting.splice(index % waiting.length, 1)
    if (fail && next?.canFail) next.reject(new Error('injected'))
    else next?.resolve()
    await tick()
  }
  return {
    resume,
    boot() {
      waiting = []
      return new SimulatedHost(
        disk,
        canFail => new Promise((resolve, reject) => waiting.push({ resolve, reject, canFail })),
      )
    },
    async runToRest() {
      await tick()
      while (waiting.length > 0) await resume(0, false)
    },
  }
}
