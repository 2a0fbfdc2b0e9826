import { render } from '@testing-library/react'
import { userEvent } from '@testing-library/user-event'
import type { ReactNode } from 'react'
import { Providers } from '../../web/Providers.tsx'
import { createStage, type StageOptions } from './stage.ts'

export function renderWithHost(ui: ReactNode, options?: StageOptions) {
  const stage = createStage(options)
  const wrapper = ({ children }: { children: ReactNode }) => <Providers {...stage.shared}>{children}</Providers>
  return { ...stage, user: userEvent.setup(), ...render(ui, { wrapper }) }
}
