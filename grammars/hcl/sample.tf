terraform {
  required_version = ">= 1.5"
}

provider "aws" {
  region = var.region
}

# ------------------------------

# Where the library is.
variable "region" {
  type    = string
  default = "eu-west-1" # The nearest.
}

locals {
  name = "library-${var.region}"
  tags = {
    team = "books"
  }
}

data "aws_caller_identity" "current" {}

#tfsec:ignore:aws-s3-enable-versioning
resource "aws_s3_bucket" "covers" {
  bucket = local.name
  # force_destroy = true

  dynamic "grant" {
    for_each = []
    content {}
  }
}

module "search" {
  source = "./search"
  policy = <<-EOT
    # No comment.
    ${aws_s3_bucket.covers.arn}
  EOT
}

// For other stacks.
output "bucket" {
  value = aws_s3_bucket.covers.id
}
