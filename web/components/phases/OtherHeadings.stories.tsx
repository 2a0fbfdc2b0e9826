import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as phases from '../../../test/web/phase-fixtures.ts'
import { OtherHeadings } from './OtherHeadings.tsx'

const meta = {
  component: OtherHeadings,
  args: { offer: { ...phases.halfDone, ...phases.omissions }, starts: [], onChange: fn() },
} satisfies Meta<typeof OtherHeadings>

export default meta
type Story = StoryObj<typeof meta>

export const BesidePhases: Story = {}
export const NoPhases: Story = { args: { offer: { ...phases.omissions, found: [], proposal: {}, obstacle: null } } }
