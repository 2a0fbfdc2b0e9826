import type { Meta, StoryObj } from '@storybook/react-vite'
import * as phases from '../../../test/web/phase-fixtures.ts'
import { CarriedChoices } from './CarriedChoices.tsx'

const typed = phases.arranged({ phased: true, check: 'make all' })

const meta = { component: CarriedChoices, args: { arranged: typed } } satisfies Meta<typeof CarriedChoices>

export default meta
type Story = StoryObj<typeof meta>

export const CheckInTheLastPhase: Story = {}
export const CheckUnusedAndPhaseGone: Story = {
  args: { arranged: { ...typed, checks: [''], division: { plan: '', lost: ['Phase 5: Charts'] } } },
}
