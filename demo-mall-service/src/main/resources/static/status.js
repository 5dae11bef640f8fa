// An order's status, in the visitor's words.

export const STATUS = {PLACED: 'Placed', CONFIRMED: 'Confirmed', OUT_OF_STOCK: 'Out of stock'};
