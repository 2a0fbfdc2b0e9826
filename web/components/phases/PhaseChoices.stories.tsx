import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as fixtures from '../../../test/web/fixtures.ts'
import * as phases from '../../../test/web/phase-fixtures.ts'
import { PhaseChoices } from './PhaseChoices.tsx'

const meta = {
  component: PhaseChoices,
  args: { arranged: phases.arranged({ phased: true }), providers: fixtures.catalog.providers, onChange: fn() },
} satisfies Meta<typeof PhaseChoices>

export default meta
type Story = StoryObj<typeof meta>

export const InPhases: Story = {}
export const Whole: Story = { args: { arranged: phases.arranged({}) } }
export const WholeAndChecked: Story = { args: { arranged: phases.arranged({ checked: true }) } }
export const AllDone: Story = { args: { arranged: phases.arranged({ phased: true }, phases.allDone) } }
export const Unavailable: Story = {
  args: { arranged: phases.arranged({}, { obstacle: { code: 'unsupported-host' } }) },
}
