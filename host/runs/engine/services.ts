import type { Dsh } from '../../dsh/port.ts'
import type { Engine } from './engine.ts'
import type { RunReader } from './store.ts'

/** These services are what any part of the host needs in order to read runs and to tell of what happens to them. */
export interface RunServices {
  dsh: Dsh
  runs: RunReader
  engine: Engine
}
