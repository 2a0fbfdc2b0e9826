import { Spinner } from '../../dsh/primitives.tsx'
import shared from './shared.module.css'

/** Work of unknown length, in one line. */
export function Progress({ children }: { children: string }) {
  return (
    <span role="status" className={shared.row}>
      <Spinner />
      {children}
    </span>
  )
}
