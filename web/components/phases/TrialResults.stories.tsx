import type { Meta, StoryObj } from '@storybook/react-vite'
import * as phases from '../../../test/web/phase-fixtures.ts'
import { TrialResults } from './TrialResults.tsx'

const meta = {
  component: TrialResults,
  args: { trials: { commands: phases.tried } },
} satisfies Meta<typeof TrialResults>

export default meta
type Story = StoryObj<typeof meta>

export const EachFinding: Story = {}
export const OneFailure: Story = { args: { trials: { commands: phases.tried.slice(1, 2) } } }
export const Trying: Story = {
  args: { trials: { commands: [{ command: 'npm test' }, { command: 'make' }], running: 'npm test' } },
}
