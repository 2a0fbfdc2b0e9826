import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as phases from '../../../test/web/phase-fixtures.ts'
import { sittingsOf } from '../../plan/division.ts'
import { PhaseTicks } from './PhaseTicks.tsx'

const meta = {
  component: PhaseTicks,
  args: {
    found: phases.halfDone.found,
    division: phases.untouched,
    sittings: sittingsOf(phases.halfDone.found, phases.untouched),
    onChange: fn(),
  },
} satisfies Meta<typeof PhaseTicks>

export default meta
type Story = StoryObj<typeof meta>

export const HalfDone: Story = {}
export const Joined: Story = {
  args: { division: phases.joined, sittings: sittingsOf(phases.halfDone.found, phases.joined) },
}
