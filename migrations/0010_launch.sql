-- The key by which the pods of one attempt know each other is derived from this.
ALTER TABLE installation ADD COLUMN secret text NOT NULL DEFAULT gen_random_uuid()::text || gen_random_uuid()::text;
