import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as phases from '../../../test/web/phase-fixtures.ts'
import { PhaseSwitches } from './PhaseSwitches.tsx'

const meta = {
  component: PhaseSwitches,
  args: { arranged: phases.arranged({}), onChange: fn() },
} satisfies Meta<typeof PhaseSwitches>

export default meta
type Story = StoryObj<typeof meta>

export const Whole: Story = {}
export const Automatic: Story = { args: { arranged: phases.arranged({ phased: true, automatic: true }) } }
