import type { Meta, StoryObj } from '@storybook/react-vite'
import * as changed from '../../../test/web/change-fixtures.ts'
import { Asides } from './Asides.tsx'

const meta = { component: Asides, args: { asides: changed.asides } } satisfies Meta<typeof Asides>

export default meta
type Story = StoryObj<typeof meta>

export const InTheResult: Story = {}
export const OnARow: Story = { args: { folded: true } }
